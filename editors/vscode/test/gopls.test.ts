import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';

import { server } from './folder';
import type { Folder } from './folder';
import { session } from './session';
import { eventually } from './wait';

function installGopls(home: Folder): void {
  cpSync('test/gopls/package.json', home.path('extensions/test.gopls-0.0.0/package.json'));
  cpSync('dist/test/gopls/client.js', home.path('extensions/test.gopls-0.0.0/client.js'));
}

session('beside gopls', { needs: ['gopls'], prepare: installGopls }, async ({ editor, home, provider, step }) => {
  const saveUntil = async (text: RegExp) => {
    await editor.page.keyboard.press('Control+s');
    await eventually(() => assert.match(provider.read(server), text));
  };

  // Each server must change all that is its own, and nothing else.
  const renameBoth = async (field: string, newField: string, key: string, newKey: string) => {
    await editor.openFile(provider, server, `${field} =`);
    assert.equal(await editor.rename(newField), field);
    await saveUntil(new RegExp(`${newField} +types.String \`tfsdk:"${key}"\`[^]*"${key}": schema[^]*plan.${newField} =`));
    await editor.openFile(provider, server, `"${key}":`);
    assert.equal(await editor.rename(newKey), key);
    await saveUntil(new RegExp(`${newField} +types.String \`tfsdk:"${newKey}"\`[^]*"${newKey}": schema[^]*plan.${newField} =`));
  };

  await step('shows both hovers on a model field', async () => {
    await editor.load('folder', provider.dir);
    await editor.statusIs('ready');
    await editor.openFile(provider, server, 'Address =');
    await editor.command('Start gopls');
    await editor.hover('field Address types.String', 'example_server');
  });

  // VS Code offers a rename first to the server that started last.
  await step('renames a Go identifier and a schema key, when gopls is asked first', async () => {
    await renameBoth('Address', 'PublicIP', 'address', 'ip_address');
  });

  await step('renames a Go identifier and a schema key, when tfpf-ls is asked first', async () => {
    // Unlike the command to restart, this shows when the old server has gone.
    provider.configure({ 'tfpf-ls.path': home.path('missing') });
    await editor.statusIs('error');
    provider.configure({});
    await editor.statusIs('ready');
    await editor.command('Notifications: Clear All Notifications');
    await renameBoth('PublicIP', 'Endpoint', 'ip_address', 'public_address');
  });

  await step('fixes, imports and formats in one save', async () => {
    // The line numbers show when the editor has read the settings.
    provider.configure({ 'editor.lineNumbers': 'off', '[go]': { 'editor.codeActionsOnSave': { 'source.fixAll': 'explicit' } } });
    await editor.page.locator('.line-numbers').first().waitFor({ state: 'hidden' });
    await editor.page.keyboard.press('Control+End');
    await editor.page.keyboard.insertText('var   bootTimeout=time.Minute');
    await editor.line('bootTimeout').waitFor();
    await saveUntil(/bootTimeout/);
    const saved = provider.read(server);
    assert.match(saved, /"context"\n\t"time"\n/);
    assert.match(saved, /\nvar bootTimeout = time\.Minute\n/);
    assert.equal(saved.match(/if plan\.Endpoint\.IsUnknown\(\) \{\n\t+plan\.Endpoint = types\.StringNull\(\)/g)?.length, 1);
    assert.equal(execFileSync('gofmt', { input: saved, encoding: 'utf8' }), saved);
    await editor.problemsAre('invalid-flags', 'stale-computed');
  });
});
