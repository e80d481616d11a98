import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';

import { backup, site, team, volume } from './folder';
import { session } from './session';
import { eventually } from './wait';

session('findings, hover and fixes', {}, async ({ editor, provider, step }) => {
  const errorsAndWarnings = ['invalid-flags', 'stale-computed', 'unknown-after-apply'];
  const hints = ['deferred-validation', 'set-nested-diff'];

  await step('underlines a mistake', async () => {
    await editor.load('folder', provider.dir);
    await editor.openFile(provider, volume, '"size_gb":');
    await editor.page.locator('.squiggly-error').waitFor();
  });

  await step('lists the findings of closed files', async () => {
    await editor.problemsAre(...errorsAndWarnings);
  });

  await step('lists all five mistakes once the files with hints are open', async () => {
    await editor.openFile(provider, backup);
    await editor.openFile(provider, team, '"members":');
    await editor.page.locator('.squiggly-info').waitFor();
    await editor.problemsAre(...errorsAndWarnings, ...hints);
  });

  await step('shows the table of flags on hover', async () => {
    await editor.openFile(provider, site, '"url":');
    const table = (await editor.hover('example_site')).locator('table').last();
    assert.match(await table.innerText(), /Required[^]*Optional[^]*Computed/);
    assert.equal(await table.locator('tbody tr').count(), 4);
  });

  await step('lists the hints of closed files only if a setting says so', async () => {
    await editor.closeEditors();
    await editor.problemsAre(...errorsAndWarnings);
    provider.configure({ 'tfpf-ls.hintsAsInformation': 'all' });
    await editor.problemsAre(...errorsAndWarnings, ...hints);
  });

  await step('opens the page of a rule from the Problems view', async () => {
    await editor.page.locator('.markers-panel .marker-code').getByText('unknown-after-apply').click();
    await editor.previewHeading('unknown-after-apply').waitFor();
  });

  await step('opens the page of a rule from the hover', async () => {
    await editor.closeEditors();
    await editor.openFile(provider, volume, '"size_gb":');
    await eventually(async (timeout) => (await editor.hover('invalid-flags')).locator('a.code-link').click({ timeout }));
    await editor.previewHeading('invalid-flags').waitFor();
  });

  await step('opens the page of a rule from a quick fix', async () => {
    await editor.closeEditors();
    await editor.openFile(provider, site, 'UseStateForUnknown()');
    await editor.quickFix('Read about stale-computed');
    await editor.previewHeading('stale-computed').waitFor();
  });

  await step('creates the file of UnknownIfChanged', async () => {
    const squiggle = editor.page.locator('.squiggly-warning, .squiggly-info');
    await editor.closeEditors();
    await editor.openFile(provider, site, 'UseStateForUnknown()');
    await squiggle.waitFor();
    await editor.quickFix('Replace UseStateForUnknown with UnknownIfChanged');
    const dir = 'internal/planmodifiers';
    await eventually(() => {
      assert.match(readdirSync(provider.path(dir)).map((name) => provider.read(`${dir}/${name}`)).join(), /func UnknownIfChanged/);
      assert.match(provider.read(site), /UnknownIfChanged\(path\.MatchRoot\("name"\)\)/);
    });
    await editor.openFile(provider, site, 'UnknownIfChanged(');
    await squiggle.waitFor({ state: 'detached' });
  });
});
