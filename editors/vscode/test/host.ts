import { execFileSync, spawn } from 'node:child_process';
import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import * as path from 'node:path';
import { chromium } from 'playwright-core';
import type { Browser } from 'playwright-core';

import type { Folder } from './folder';
import { patience } from './wait';

/** The folder of a conda environment that has code-server. */
export const codeServerDir = process.env.CODE_SERVER_DIR ?? '';

export function onPath(program: string): string | undefined {
  return (process.env.PATH ?? '')
    .split(path.delimiter)
    .map((dir) => path.join(dir, program))
    .find(existsSync);
}

const userSettings = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.colorTheme': 'Default Dark Modern',
  'chat.disableAIFeatures': true,
  'editor.minimap.enabled': false,
  'extensions.ignoreRecommendations': true,
  'telemetry.telemetryLevel': 'off',
  // These two are as on the desktop.
  'files.autoSave': 'off',
  'security.workspace.trust.startupPrompt': 'once',
};

export interface HostOptions {
  /** Whether VS Code asks before it trusts a folder. Otherwise it trusts them all. */
  asksForTrust?: boolean;
}

/** The processes of a real VS Code with the packaged extension installed: code-server, and Chromium to show it. */
export class Host {
  private constructor(
    readonly url: string,
    readonly browser: Browser,
    private readonly server: ChildProcess,
  ) {}

  /** Keeps all its state in home. It also loads what is in home's folder `extensions`, and looks for programs in `bin` first. */
  static async launch(home: Folder, options: HostOptions): Promise<Host> {
    home.write('data/User/settings.json', JSON.stringify(userSettings));

    // The bin/code-server wrapper takes node from PATH, where it may be too old to run extensions.
    const node = path.join(codeServerDir, 'bin/node');
    const args = [
      path.join(codeServerDir, 'share/code-server/out/node/entry.js'),
      `--config=${home.path('config.yaml')}`,
      `--user-data-dir=${home.path('data')}`,
      `--extensions-dir=${home.path('extensions')}`,
      '--disable-telemetry',
      '--disable-update-check',
    ];
    const env = {
      ...process.env,
      EXTENSIONS_GALLERY: '{}',
      PATH: home.path('bin') + path.delimiter + process.env.PATH,
      VSCODE_CLI: '1', // or extensions get the PATH of a login shell
    };
    execFileSync(node, [...args, '--install-extension', `tfpf-ls-${process.platform}-${process.arch}.vsix`], { env });
    args.push('--bind-addr=127.0.0.1:0', '--auth=none', '--disable-proxy', '--reconnection-grace-time=1');
    if (!options.asksForTrust) {
      args.push('--disable-workspace-trust');
    }
    const server = spawn(node, args, { env, stdio: ['ignore', 'pipe', 'ignore'] });
    try {
      const url = await listening(server);
      const browser = await chromium.launch({ executablePath: onPath('chromium'), args: ['--disable-gpu', '--disable-quic'], timeout: patience });
      return new Host(url, browser, server);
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
