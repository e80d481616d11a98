import assert from 'node:assert/strict';

import { site, volume } from './folder';
import { session } from './session';
import { eventually } from './wait';

session('the commands', {}, async ({ editor, provider, step }) => {
  const explain = () => editor.command('Explain Terraform Error in Selection or Clipboard');
  const cursorOn = (line?: string) => editor.page.locator('[id="status.editor.selection"]', { hasText: `Ln ${line},` });
  const places = editor.page.locator('.monaco-editor[data-uri$="Explanation.txt"] .detected-link', { hasText: site });
  const startVersion = async (revision: string) => {
    await editor.command('Start a New Schema Version from a Revision');
    await editor.page.getByText('The git revision that has the prior schema').first().waitFor();
    await editor.page.keyboard.type(revision);
    await editor.page.keyboard.press('Enter');
  };

  await step('says that the clipboard has no error, and makes no link of its text', async () => {
    await editor.load('folder', provider.dir);
    await editor.statusIs('ready');
    await editor.copy('Error: [a](command:b)');
    await explain();
    const reason = 'the text has no error that explain knows, only "[a] (command:b)"';
    await editor.notification(`Cannot explain the clipboard: ${reason}`).waitFor();
    await editor.command('Notifications: Clear All Notifications');
  });

  await step('goes from the error in the clipboard to its cause', async () => {
    await editor.openFile(provider, volume);
    await editor.copy(provider.read('error.txt'));
    await explain();
    await editor.focusedEditor(site).waitFor();
    const cause = /site\.go:(\d+)/.exec(await places.first().innerText())?.[1];
    await cursorOn(cause).waitFor();
    await editor.closeEditors();
  });

  await step('explains the selection, with links to the code', async () => {
    await editor.copy('');
    await editor.openFile(provider, 'error.txt');
    await editor.command('Select All');
    await explain();
    await editor.focusedEditor(site).waitFor();
    const link = places.nth(1);
    const line = /site\.go:(\d+)/.exec(await link.innerText())?.[1];
    // A click is lost while the editor is still placing its links.
    await eventually(async (timeout) => {
      await link.click({ modifiers: ['Control'] });
      await cursorOn(line).waitFor({ timeout });
    });
    await link.waitFor();
    await editor.closeEditors();
  });

  await step('says why a revision gives no new schema version', async () => {
    provider.git('init');
    provider.git('add', '--all');
    provider.git('commit', '--message', 'Start');
    await editor.openFile(provider, volume, 'Schema(');
    await startVersion('');
    await editor.notification('Cannot start a new schema version: no tag like v1.2.0').waitFor();
  });

  await step('starts a new schema version from a revision', async () => {
    provider.git('branch', 'stable');
    await startVersion('stable');
    await editor.notification('example_volume is at version 1, with an upgrader for the states of stable.').waitFor();
    await editor.command('File: Save All');
    await eventually(() => assert.match(provider.read(volume), /func upgradeVolumeFromV0\(/));
    assert.match(provider.read(volume), /Version: +1,/);
  });

  await step('shows the schema of the current resource', async () => {
    await editor.openFile(provider, site);
    await editor.command('Show Schema of Current Resource');
    await editor.previewHeading('example_site').waitFor();
  });
});
