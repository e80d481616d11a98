import assert from 'node:assert/strict';
import * as path from 'node:path';

import { Folder, site } from './folder';
import { session } from './session';
import { eventually } from './wait';

session('with several roots', {}, async ({ editor, home, provider, step }) => {
  const tool = new Folder(home.path('tool'));
  tool.write('go.mod', 'module example.com/tool\n');
  tool.write('main.go', 'package main\n\nfunc main() {}\n');

  // It has the first provider's module path and file names, but its own name and settings.
  const other = new Folder(home.path('terraform-provider-other'));
  other.copyExample();
  other.write('internal/provider/provider.go', other.read('internal/provider/provider.go').replace('"example"', '"other"'));
  other.write('.tfpf-ls.yaml', 'rules:\n  invalid-flags: off\n  unknown-after-apply: off\n');

  const inProvider = ['invalid-flags', 'stale-computed', 'unknown-after-apply'];
  const inOther = ['stale-computed'];

  const add = async (folder: Folder) => {
    await editor.command('Workspaces: Add Folder to Workspace');
    const dialog = editor.page.locator('.quick-input-widget', { hasText: 'Add Folder to Workspace' });
    // The dialog overwrites what is typed until it has listed its first folder.
    await dialog.getByText('..', { exact: true }).waitFor();
    await eventually(async (timeout) => {
      await dialog.locator('.quick-input-box input').fill(`${folder.dir}/`);
      await dialog.getByText('internal', { exact: true }).waitFor({ timeout });
    });
    await editor.page.keyboard.press('Enter');
  };
  const remove = async (folder: Folder) => {
    await editor.closeEditors(); // a module with an open file is still served
    await editor.command('Workspaces: Remove Folder from Workspace');
    await editor.page.locator('.quick-input-list').getByText(path.basename(folder.dir), { exact: true }).click();
  };

  await step('does not start for a folder that is no provider', async () => {
    home.write('all.code-workspace', JSON.stringify({ folders: [{ path: tool.dir }] }));
    await editor.load('workspace', home.path('all.code-workspace'));
    await editor.openFile(tool, 'main.go');
    await editor.command('Show Schema of Current Resource');
    await editor.notification('Cannot show the schema: tfpf-ls is not running').waitFor();
    await editor.command('Notifications: Clear All Notifications');
    assert.equal(await editor.statusItem.count(), 0);
  });

  await step('starts when a provider is added', async () => {
    await add(provider);
    await editor.problemsAre(...inProvider);
  });

  await step('checks a second provider by its own settings', async () => {
    await add(other);
    await editor.problemsAre(...inProvider, ...inOther);
    await editor.statusSays(/^terraform-provider-example: .*6 types.*\s+terraform-provider-other: .*6 types.*\s*$/);
  });

  await step('answers for the provider that a file is in', async () => {
    await editor.openFile(provider, site, '"url":');
    await editor.hover('example_site');
    await editor.openFile(other, site, '"url":');
    await editor.hover('other_site');
  });

  await step('forgets a provider that is removed', async () => {
    await remove(provider);
    await editor.problemsAre(...inOther);
    await editor.statusSays(/^terraform-provider-other: .*6 types.*\s*$/);
  });

  await step('has nothing to check when the last one is removed', async () => {
    await remove(other);
    await editor.problemsAre();
    await editor.statusIs('idle');
    await editor.statusSays(/nothing to check/);
  });
});
