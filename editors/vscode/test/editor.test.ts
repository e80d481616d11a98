import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import * as path from 'node:path';
import { after, before, describe, it } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

import { lacking, Workbench } from './workbench';

if (lacking && process.env.CI) {
  throw new Error(`this test needs ${lacking}, and CI is set`);
}

async function eventually(what: string, holds: () => boolean | Promise<boolean>): Promise<void> {
  for (const deadline = Date.now() + 120_000; !(await holds()); await sleep(100)) {
    assert.ok(Date.now() < deadline, `timed out waiting for ${what}`);
  }
}

// Each step goes on from where the last left the editor.
void describe('the packaged extension', { skip: lacking && `this test needs ${lacking}` }, () => {
  let home: string;
  let provider: string;
  let editor: Workbench;

  const read = (name: string) => readFileSync(path.join(provider, name), 'utf8');
  const squiggle = () => editor.page.locator('.squiggly-warning, .squiggly-hint');
  const statusIs = (icon: string) => editor.statusItem.locator(`.codicon-${icon}`).waitFor();
  const configure = (settings: object) => {
    mkdirSync(path.join(provider, '.vscode'), { recursive: true });
    writeFileSync(path.join(provider, '.vscode/settings.json'), JSON.stringify(settings));
  };
  const moveTo = (name: string, fragment: string) => {
    const lines = read(name).slice(0, read(name).lastIndexOf(fragment) + 1).split('\n');
    return editor.move(lines.length, (lines.at(-1) ?? '').replaceAll('\t', '    ').length + 1);
  };
  const site = 'internal/provider/site.go';
  const volume = 'internal/provider/volume.go';
  const explain = 'Explain Terraform Error in Selection or Clipboard';
  const cursorOn = (line?: string) => editor.page.locator('[id="status.editor.selection"]', { hasText: `Ln ${line},` });
  const places = () => editor.page.locator('.monaco-editor[data-uri$="Explanation.txt"] .detected-link', { hasText: site });
  const git = (...args: string[]) => {
    const settings = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
    execFileSync('git', [...settings, ...args], { cwd: provider, stdio: 'pipe' });
  };
  const startVersion = async (revision: string) => {
    await editor.command('Start a New Schema Version from a Revision');
    await editor.page.getByText('The git revision that has the prior schema').first().waitFor();
    await editor.page.keyboard.type(revision);
    await editor.page.keyboard.press('Enter');
  };

  before(async () => {
    home = mkdtempSync(path.join(tmpdir(), 'tfpf-ls-'));
    provider = path.join(home, 'terraform-provider-example');
    cpSync('../../examples', provider, { recursive: true });
    configure({});
    editor = await Workbench.launch(home, `tfpf-ls-${process.platform}-${process.arch}.vsix`);
  });

  after(async () => {
    await editor?.close();
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  });

  void it('starts only once go.mod requires the framework', async () => {
    const goMod = read('go.mod');
    writeFileSync(path.join(provider, 'go.mod'), 'module example.com/plain\n');
    await editor.openFolder(provider);
    await editor.openFile(site);
    await editor.command('Show Schema of Current Resource');
    await editor.page.getByText('tfpf-ls is not running').first().waitFor();
    await editor.page.keyboard.press('Escape');
    assert.equal(await editor.statusItem.count(), 0);

    // The editor's file watcher starts at a time of its own, and misses what is written before.
    await eventually('the server to start', async () => {
      writeFileSync(path.join(provider, 'go.mod'), goMod);
      await sleep(1000);
      return editor.statusItem.isVisible();
    });
    await statusIs('check');
  });

  void it('underlines a mistake', async () => {
    await editor.openFile(volume);
    await moveTo(volume, '"size_gb":');
    await editor.page.locator('.squiggly-error').waitFor();
  });

  void it('lists the findings of closed files', async () => {
    await editor.command('Problems: Focus on Problems View');
    await editor.page.locator('.markers-panel').getByText('unknown-after-apply').waitFor();
  });

  void it('shows the table of flags on hover', async () => {
    await editor.openFile(site);
    await moveTo(site, '"url":');
    const table = (await editor.hover()).locator('table').last();
    assert.match(await table.innerText(), /Required[^]*Optional[^]*Computed/);
    assert.equal(await table.locator('tbody tr').count(), 4);
    if (process.env.SCREENSHOT) {
      await editor.page.screenshot({ path: process.env.SCREENSHOT });
    }
    await editor.page.keyboard.press('Escape');
  });

  void it('says that the clipboard has no error, and makes no link of its text', async () => {
    await editor.copy('Error: [a](command:b)');
    await editor.command(explain);
    const reason = 'the text has no error that explain knows, only "[a] (command:b)"';
    await editor.page.locator('.notification-toast', { hasText: `Cannot explain the clipboard: ${reason}` }).waitFor();
    await editor.command('Notifications: Clear All Notifications');
  });

  void it('goes from the error in the clipboard to its cause', async () => {
    await editor.openFile(volume);
    await editor.copy(read('error.txt'));
    await editor.command(explain);
    await editor.page.locator(`.monaco-editor.focused[data-uri$="${site}"]`).waitFor();
    const link = places().first();
    const cause = /site\.go:(\d+)/.exec(await link.innerText())?.[1];
    await cursorOn(cause).waitFor();
    await editor.command('View: Close All Editor Groups');
  });

  void it('explains the selection, with links to the code', async () => {
    await editor.copy('');
    await editor.openFile('error.txt');
    await editor.command('Select All');
    await editor.command(explain);
    await editor.page.locator(`.monaco-editor.focused[data-uri$="${site}"]`).waitFor();
    const link = places().nth(1);
    const line = /site\.go:(\d+)/.exec(await link.innerText())?.[1];
    // A click is lost while the editor is still placing its links.
    await eventually('the link to be followed', async () => {
      await link.click({ modifiers: ['Control'] });
      await sleep(1000);
      return cursorOn(line).isVisible();
    });
    await link.waitFor();
    await editor.command('View: Close All Editor Groups');
    await editor.openFile(site);
  });

  void it('creates the file of UnknownIfChanged', async () => {
    await moveTo(site, 'UseStateForUnknown()');
    await squiggle().waitFor();
    assert.match(await (await editor.quickFix()).innerText(), /UnknownIfChanged/);
    await editor.page.keyboard.press('Enter');
    const dir = 'internal/planmodifiers';
    const created = () => (existsSync(path.join(provider, dir)) ? readdirSync(path.join(provider, dir)) : []);
    await eventually('the new file', () => created().some((name) => read(`${dir}/${name}`).includes('func UnknownIfChanged')));
    await eventually('the edit', () => read(site).includes('UnknownIfChanged(path.MatchRoot("name"))'));
    await editor.openFile(site);
    await moveTo(site, 'UnknownIfChanged(');
    await squiggle().waitFor({ state: 'detached' });
  });

  void it('turns inlay hints off without a restart', async () => {
    await moveTo(site, 'tfsdk:"name"');
    const hint = editor.page.locator('.view-line', { hasText: /tfsdk:"name"`\s*required/ });
    await hint.waitFor();
    configure({ 'tfpf-ls.inlayHints': false });
    await hint.waitFor({ state: 'detached' });
  });

  void it('says why the server cannot start, and recovers', async () => {
    configure({ 'tfpf-ls.path': path.join(home, 'missing') });
    await editor.page.locator('.notification-toast', { hasText: 'there is no such program' }).waitFor();
    await statusIs('error');
    configure({});
    await statusIs('check');
  });

  void it('says why a revision gives no new schema version', async () => {
    git('init');
    git('add', '--all');
    git('commit', '--message', 'Start');
    await editor.command('Notifications: Clear All Notifications');
    await editor.openFile(volume);
    await moveTo(volume, 'Schema(');
    await startVersion('');
    await editor.page.locator('.notification-toast', { hasText: 'Cannot start a new schema version: no tag like v1.2.0' }).waitFor();
  });

  void it('starts a new schema version from a revision', async () => {
    git('branch', 'stable');
    await startVersion('stable');
    const said = 'example_volume is at version 1, with an upgrader for the states of stable.';
    await editor.page.locator('.notification-toast', { hasText: said }).waitFor();
    await editor.command('File: Save All');
    await eventually('the upgrader', () => read(volume).includes('func upgradeVolumeFromV0('));
    assert.match(read(volume), /Version: +1,/);
    await editor.openFile(site);
  });

  void it('shows the schema of the current resource', async () => {
    await editor.command('Show Schema of Current Resource');
    const preview = editor.page.frameLocator('iframe.webview').frameLocator('#active-frame');
    await preview.getByRole('heading', { name: 'example_site' }).waitFor();
  });
});
