import assert from 'node:assert/strict';

import { site, volume } from './folder';
import { session } from './session';
import { eventually } from './wait';

session('the server and its settings', {}, async ({ editor, home, provider, step }) => {
  await step('starts only once go.mod requires the framework', async () => {
    const goMod = provider.read('go.mod');
    provider.write('go.mod', 'module example.com/plain\n');
    await editor.load('folder', provider.dir);
    await editor.openFile(provider, site);
    await editor.command('Show Schema of Current Resource');
    await editor.notification('Cannot show the schema: tfpf-ls is not running').waitFor();
    await editor.command('Notifications: Clear All Notifications');
    assert.equal(await editor.statusItem.count(), 0);

    // The editor's file watcher starts at a time of its own, and misses what is written before.
    await eventually((timeout) => {
      provider.write('go.mod', goMod);
      return editor.statusItem.waitFor({ timeout });
    });
  });

  await step('says that it is ready', async () => {
    await editor.statusIs('ready');
    await editor.statusSays(/6 types indexed/);
  });

  await step('loses its tick while a type is not examined', async () => {
    await editor.openFile(provider, volume, 'api.Put(');
    await editor.page.keyboard.press('Home');
    await editor.page.keyboard.insertText('notWrittenYet(&plan); ');
    await editor.statusIs('incomplete');
    await editor.statusSays(/; internal\/provider\/volume\.go has code that does not compile/);
  });

  await step('is ready again once the code is whole', async () => {
    await editor.command('File: Revert File');
    await editor.statusIs('ready');
  });

  await step('turns inlay hints off without a restart', async () => {
    await editor.openFile(provider, site, 'tfsdk:"name"');
    const hint = editor.line(/tfsdk:"name"`\s*required/);
    await hint.waitFor();
    provider.configure({ 'tfpf-ls.inlayHints': false });
    await hint.waitFor({ state: 'detached' });
  });

  await step('says why the server cannot start, and recovers', async () => {
    provider.configure({ 'tfpf-ls.path': home.path('missing') });
    await editor.notification('there is no such program').waitFor();
    await editor.statusIs('error');
    provider.configure({});
    await editor.statusIs('ready');
  });
});
