import assert from 'node:assert/strict';
import * as path from 'node:path';
import type { Locator, Page } from 'playwright-core';

import type { Folder } from './folder';
import type { Host } from './host';
import { eventually, patience } from './wait';

const statusIcons = { ready: 'check', incomplete: 'warning', idle: 'circle-slash', error: 'error' };

/** A window of VS Code, and what a user does in it. */
export class Workbench {
  private constructor(
    readonly page: Page,
    private readonly url: string,
  ) {}

  static async open(host: Host): Promise<Workbench> {
    const page = await host.browser.newPage({ viewport: { width: 1280, height: 900 }, permissions: ['clipboard-read', 'clipboard-write'] });
    page.setDefaultTimeout(patience);
    return new Workbench(page, host.url);
  }

  /** Opens a folder, or a `.code-workspace` file. */
  async load(kind: 'folder' | 'workspace', location: string): Promise<void> {
    await this.page.goto(`${this.url}?${kind}=${encodeURIComponent(location)}`);
    await this.page.locator('.explorer-item').first().waitFor();
  }

  /** Opens a file and, given a fragment of its saved text, puts the cursor just inside the last such. */
  async openFile(folder: Folder, name: string, fragment?: string): Promise<void> {
    await this.pick(folder.path(name), path.basename(name));
    await this.focusedEditor(folder.path(name)).waitFor();
    if (fragment) {
      const text = folder.read(name);
      assert.ok(text.includes(fragment), `${name} lacks ${fragment}`);
      const lines = text.slice(0, text.lastIndexOf(fragment) + 1).split('\n');
      const column = (lines.at(-1) ?? '').replaceAll('\t', '    ').length + 1; // as the status bar counts
      await this.pick(`:${lines.length}:${column}`, `line ${lines.length}`);
    }
  }

  async command(title: string): Promise<void> {
    await this.pick(`>${title}`, title);
  }

  async closeEditors(): Promise<void> {
    await this.command('View: Close All Editor Groups');
    await eventually(async () => assert.equal(await this.page.locator('.tabs-container .tab, iframe.webview').count(), 0));
  }

  async copy(text: string): Promise<void> {
    await this.page.evaluate(`navigator.clipboard.writeText(${JSON.stringify(text)})`);
  }

  /** Shows the hover at the cursor, until it has all the texts. */
  hover(...texts: (string | RegExp)[]): Promise<Locator> {
    const hover = texts.reduce((found, hasText) => found.filter({ hasText }), this.page.locator('.monaco-hover:visible'));
    return this.summon('Show or Focus Hover', hover);
  }

  /** Chooses a code action at the cursor. */
  async quickFix(title: string | RegExp): Promise<void> {
    const row = this.page.locator('.action-widget .monaco-list-row', { hasText: title });
    await eventually(async (timeout) => {
      await this.summon('Quick Fix', row);
      // An overlay takes the clicks.
      for (const _ of await this.page.locator('.action-widget .monaco-list-row').all()) {
        if (/\bfocused\b/.test((await row.getAttribute('class', { timeout })) ?? '')) {
          return this.page.keyboard.press('Enter');
        }
        await this.page.keyboard.press('ArrowDown');
      }
      throw new Error(`${title} cannot be chosen`);
    });
  }

  /** Renames what is at the cursor with F2, and returns the name that the editor offered to change. */
  async rename(name: string): Promise<string> {
    const input = this.page.locator('.rename-box input:focus');
    await this.page.keyboard.press('F2');
    const old = await input.inputValue();
    await input.fill(name);
    await this.page.keyboard.press('Enter');
    await this.line(name).first().waitFor();
    return old;
  }

  /** Opens the Problems view, and waits until it lists just these codes, in any order. */
  async problemsAre(...codes: string[]): Promise<void> {
    await this.command('Problems: Focus on Problems View');
    // Only the rows in sight exist.
    const maximize = this.page.locator('.part.panel').getByLabel(/^Maximize Panel/);
    if (await maximize.isVisible()) {
      await maximize.click();
    }
    await eventually(async () => {
      const listed = await this.page.locator('.markers-panel .marker-code').allInnerTexts();
      assert.deepEqual(listed.map((code) => code.replaceAll(/[()]/g, '')).toSorted(), codes.toSorted());
    });
  }

  /** Waits for the extension's item in the status bar to name a state, and to have its icon. */
  async statusIs(state: keyof typeof statusIcons): Promise<void> {
    await this.statusItem.filter({ hasText: `tfpf-ls: ${state}` }).locator(`.codicon-${statusIcons[state]}`).waitFor();
  }

  /** Points at the status item, until its tooltip matches. */
  async statusSays(text: RegExp): Promise<void> {
    await eventually(async (timeout) => {
      await this.page.mouse.move(0, 0);
      await this.statusItem.hover({ timeout });
      assert.match(await this.page.locator('.workbench-hover').innerText({ timeout }), text);
    });
  }

  get statusItem(): Locator {
    return this.page.locator('[id="tfpf-ls.tfpf-ls.status"]');
  }

  focusedEditor(file: string): Locator {
    return this.page.locator(`.monaco-editor.focused[data-uri$="${file}"]`);
  }

  /** The lines of code in sight that have a text. */
  line(hasText: string | RegExp): Locator {
    return this.page.locator('.view-line', { hasText });
  }

  /** A heading in the Markdown preview, of which only one may be open. */
  previewHeading(name: string): Locator {
    return this.page.frameLocator('iframe.webview').frameLocator('#active-frame').getByRole('heading', { name });
  }

  notification(hasText: string): Locator {
    return this.page.locator('.notification-toast', { hasText });
  }

  /** Runs a command until its pop-up shows: scrolling or new diagnostics close one. */
  private summon(title: string, popup: Locator): Promise<Locator> {
    return eventually(async (timeout) => {
      await this.page.keyboard.press('Escape');
      await this.command(title);
      await popup.waitFor({ timeout });
      return popup;
    });
  }

  /** Types into the command palette. It starts again if the window was not ready, or something took the focus. */
  private async pick(query: string, choice: string): Promise<void> {
    await eventually(async (timeout) => {
      await this.page.keyboard.press('F1');
      await this.page.locator('.quick-input-box input').fill(query, { timeout });
      await this.page.locator('.quick-input-list .monaco-list-row.focused', { hasText: choice }).waitFor({ timeout });
    });
    await this.page.keyboard.press('Enter');
  }
}
