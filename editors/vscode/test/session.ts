import { mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import * as path from 'node:path';
import { it } from 'node:test';

import { Folder } from './folder';
import { codeServerDir, Host, onPath } from './host';
import type { HostOptions } from './host';
import { Workbench } from './workbench';

export interface Session {
  editor: Workbench;
  /** Holds the editor's state, and all else that the test writes. */
  home: Folder;
  /** A copy of the example provider, not yet open. */
  provider: Folder;
  /** Runs a subtest, which goes on from where the last left the editor. So after a failure the others are skipped. */
  step: (name: string, body: () => Promise<void>) => Promise<void>;
}

interface Options extends HostOptions {
  /** Further programs that must be on PATH. */
  needs?: string[];
  /** Runs before the editor starts. */
  prepare?: (home: Folder) => void;
}

/** Declares a test that has a VS Code to itself. With SCREENSHOTS set to a folder, each step leaves a picture there. */
export function session(title: string, options: Options, body: (session: Session) => Promise<void>): void {
  const lacking = codeServerDir ? ['chromium', ...(options.needs ?? [])].find((program) => !onPath(program)) : 'CODE_SERVER_DIR';
  if (lacking && process.env.CI) {
    throw new Error(`this test needs ${lacking}, and CI is set`);
  }
  void it(title, { skip: lacking && `this test needs ${lacking}` }, async (t) => {
    const home = new Folder(realpathSync(mkdtempSync(path.join(tmpdir(), 'tfpf-ls-'))));
    let host: Host | undefined;
    t.after(async () => {
      await host?.close();
      rmSync(home.dir, { recursive: true, force: true, maxRetries: 5 });
    });
    const provider = new Folder(home.path('terraform-provider-example'));
    provider.copyExample();
    options.prepare?.(home);
    host = await Host.launch(home, options);
    const editor = await Workbench.open(host);

    let failed = false;
    const step: Session['step'] = (name, run) =>
      t.test(name, { skip: failed && 'an earlier step failed' }, async () => {
        try {
          await run();
        } catch (error) {
          failed = true;
          t.diagnostic(extensionLogs(home));
          throw error;
        } finally {
          await screenshot(editor, name);
        }
      });
    await body({ editor, home, provider, step });
  });
}

async function screenshot(editor: Workbench, name: string): Promise<void> {
  if (process.env.SCREENSHOTS) {
    await editor.page.screenshot({ path: path.join(process.env.SCREENSHOTS, `${name.replaceAll(/\W+/g, '-')}.png`) });
  }
}

/** Returns the end of each log that tells of the extensions under test. */
function extensionLogs(home: Folder): string {
  return readdirSync(home.path('data/logs'), { recursive: true, encoding: 'utf8' })
    .filter((name) => /(exthost|tfpf-ls|gopls)\.log$/.test(name))
    .map((name) => `${name}\n${home.read(`data/logs/${name}`).slice(-2000)}`)
    .join('\n');
}
