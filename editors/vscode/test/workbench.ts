import { execFileSync, spawn } from 'node:child_process';
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { chromium } from 'playwright-core';
import type { Browser, Locator, Page } from 'playwright-core';

/** The folder of a conda environment that has code-server. */
const codeServerDir = process.env.CODE_SERVER_DIR ?? '';
const browserPath = (process.env.PATH ?? '')
  .split(path.delimiter)
  .map((dir) => path.join(dir, 'chromium'))
  .find(existsSync);

/** What this machine lacks for a Workbench, if anything. */
export const lacking = (!codeServerDir && 'CODE_SERVER_DIR') || (!browserPath && 'chromium on PATH');

const quietSettings = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.colorTheme': 'Default Dark Modern',
  'chat.disableAIFeatures': true,
  'editor.minimap.enabled': false,
  'extensions.ignoreRecommendations': true,
  'telemetry.telemetryLevel': 'off',
};

/** Real VS Code, as code-server in Chromium, with the packaged extension installed. */
export class Workbench {
  private constructor(
    readonly page: Page,
    private readonly browser: Browser,
    private readonly server: ChildProcess,
    private readonly url: string,
  ) {}

  /** Keeps all its state in the folder home. */
  static async launch(home: string, vsix: string): Promise<Workbench> {
    mkdirSync(path.join(home, 'data/User'), { recursive: true });
    writeFileSync(path.join(home, 'data/User/settings.json'), JSON.stringify(quietSettings));

    // The bin/code-server wrapper takes node from PATH, where it may be too old to run extensions.
    const node = path.join(codeServerDir, 'bin/node');
    const args = [
      path.join(codeServerDir, 'share/code-server/out/node/entry.js'),
      `--config=${home}/config.yaml`,
      `--user-data-dir=${home}/data`,
      `--extensions-dir=${home}/extensions`,
      '--disable-telemetry',
      '--disable-update-check',
    ];
    const env = { ...process.env, EXTENSIONS_GALLERY: '{}' };
    execFileSync(node, [...args, '--install-extension', vsix], { env });
    args.push('--bind-addr=127.0.0.1:0', '--auth=none', '--disable-workspace-trust', '--disable-proxy', '--reconnection-grace-time=1');
    const server = spawn(node, args, { env, stdio: ['ignore', 'pipe', 'ignore'] });
    try {
      const url = await listening(server);
      const browser = await chromium.launch({ executablePath: browserPath, args: ['--disable-gpu', '--disable-quic'] });
      const page = await browser.newPage({ viewport: { width: 1280, height: 900 }, permissions: ['clipboard-read', 'clipboard-write'] });
      page.setDefaultTimeout(120_000);
      return new Workbench(page, browser, server, url);
    } catch (error) {
      server.kill();
      throw error;
    }
  }

  async close(): Promise<void> {
    await this.browser.close();
    if (this.server.kill()) {
      await once(this.server, 'exit');
    }
  }

  async openFolder(dir: string): Promise<void> {
    await this.page.goto(`${this.url}?folder=${encodeURIComponent(dir)}`);
    await this.page.getByRole('treeitem', { name: 'go.mod' }).waitFor();
  }

  async openFile(name: string): Promise<void> {
    await this.pick(name, path.basename(name));
    await this.page.locator(`.monaco-editor.focused[data-uri$="${name}"]`).waitFor();
  }

  /** Puts the cursor at a line and column, counted from 1 as the status bar does: a tab takes four. */
  async move(line: number, column: number): Promise<void> {
    await this.pick(`:${line}:${column}`, `line ${line}`);
  }

  async command(title: string): Promise<void> {
    await this.pick(`>${title}`, title);
  }

  async copy(text: string): Promise<void> {
    await this.page.evaluate(`navigator.clipboard.writeText(${JSON.stringify(text)})`);
  }

  hover(): Promise<Locator> {
    return this.summon('Show or Focus Hover', this.page.locator('.monaco-hover:visible'));
  }

  /** Opens the menu of code actions, and returns the row that Enter would choose. */
  quickFix(): Promise<Locator> {
    return this.summon('Quick Fix', this.page.locator('.action-widget .monaco-list-row.focused'));
  }

  get statusItem(): Locator {
    return this.page.locator('[id="tfpf-ls.tfpf-ls.status"]');
  }

  /** Runs a command until its pop-up stays: scrolling or new diagnostics close one. */
  private async summon(title: string, popup: Locator): Promise<Locator> {
    for (let attempt = 0; attempt < 20; attempt++) {
      await this.command(title);
      await this.page.waitForTimeout(1000 + 250 * attempt);
      if (await popup.isVisible()) {
        return popup;
      }
    }
    throw new Error(`${title} showed nothing`);
  }

  private async pick(query: string, choice: string): Promise<void> {
    await this.page.keyboard.press('F1');
    await this.page.locator('.quick-input-box input').fill(query);
    await this.page.locator('.quick-input-list .monaco-list-row.focused', { hasText: choice }).waitFor();
    await this.page.keyboard.press('Enter');
  }
}

function listening(server: ChildProcess): Promise<string> {
  return new Promise((resolve, reject) => {
    let log = '';
    server.once('exit', () => reject(new Error(`code-server ended:\n${log}`)));
    server.stdout?.on('data', (chunk: Buffer) => {
      log += chunk.toString();
      const url = /listening on (http:\S+)\s/.exec(log)?.[1];
      if (url) {
        resolve(url);
      }
    });
  });
}
