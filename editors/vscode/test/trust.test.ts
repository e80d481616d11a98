import assert from 'node:assert/strict';
import * as path from 'node:path';

import { volume } from './folder';
import { onPath } from './host';
import { session } from './session';

// A workspace can choose a program through tfpf-ls.path, and through go.mod, which tells go what toolchain to fetch and run.
session('in an untrusted workspace', { asksForTrust: true }, async ({ editor, home, provider, step }) => {
  const ran = () => home.read('ran.txt').split('\n').filter(Boolean);
  const recorder = (name: string, program?: string) => `#!/bin/sh\necho ${name} "$1" >>'${home.path('ran.txt')}'\nexec '${program}' "$@"\n`;
  home.write('ran.txt', '');
  home.write('bin/go', recorder('go', onPath('go')), 0o755);
  provider.write('tools/server', recorder('server', path.resolve('bin/tfpf-ls')), 0o755);
  provider.configure({ 'tfpf-ls.path': provider.path('tools/server') });

  await step('is off in Restricted Mode, and runs nothing', async () => {
    await editor.load('folder', provider.dir);
    await editor.page.getByRole('button', { name: /No, I don't trust/ }).click();
    await editor.openFile(provider, volume, '"size_gb":');
    await editor.command('Extensions: Show Extensions Unsupported By Workspace');
    await editor.page.locator('.pane', { hasText: 'Disabled in Restricted Mode' }).getByText('Terraform Plugin Framework (tfpf-ls)').click();
    await editor.page.locator('.extension-editor').getByText('tfpf-ls runs the go command in the workspace').waitFor();
    assert.equal(await editor.statusItem.count(), 0);
    assert.deepEqual(ran(), []);
  });

  await step('starts once the folder is trusted', async () => {
    await editor.command('Workspaces: Manage Workspace Trust');
    const trust = editor.page.locator('.workspace-trust-editor').getByRole('button', { name: /^Trust\b/ }).first();
    await trust.waitFor();
    assert.deepEqual(ran(), []);
    await trust.click();
    await editor.statusIs('ready');
    assert.deepEqual(ran().slice(0, 2), ['server version', 'server serve']);
    assert.ok(ran().includes('go list'));
    await editor.page.keyboard.press('Escape');
    await editor.openFile(provider, volume, '"size_gb":');
    await editor.page.locator('.squiggly-error').waitFor();
  });
});
