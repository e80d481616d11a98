import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { promisify } from 'node:util';
import * as vscode from 'vscode';
import { ExecuteCommandRequest, LanguageClient, RevealOutputChannelOn, State } from 'vscode-languageclient/node';
import type { Location, StaticFeature } from 'vscode-languageclient/node';

import type { Line } from './explain';
import { forwardLog } from './log';
import { rulePages } from './rules';
import { StatusItem } from './status';
import type { Status } from './status';

/** Asks the server for tfpf-ls/status notifications. */
const statusFeature: StaticFeature = {
  fillClientCapabilities: (capabilities) => {
    capabilities.experimental = { ...capabilities.experimental, tfpfStatus: true };
  },
  initialize: () => {},
  getState: () => ({ kind: 'static' }),
  clear: () => {},
};

/** The server's process, and the client that talks to it. */
export class Server {
  /** Whether anything has asked for it to start, successfully or not. */
  wanted = false;

  private client: LanguageClient | undefined;
  private restarts = Promise.resolve();
  private readonly status = new StatusItem();

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly output: vscode.LogOutputChannel,
  ) {
    context.subscriptions.push(this.status);
  }

  /** Stops the server if it runs, and starts it. Calls take turns, and a failure is shown rather than thrown. */
  restart(): Promise<void> {
    this.wanted = true;
    this.restarts = this.restarts.then(async () => {
      await this.stop();
      const program = this.program();
      await this.start(program).catch((error: unknown) => this.showFailure(program, error));
    });
    return this.restarts;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.dispose().catch((error: unknown) => this.output.warn(`stopping the server: ${String(error)}`));
  }

  /** Returns the schema of the resource at an editor's cursor as Markdown, or null when there is none. */
  async schemaAt(editor: vscode.TextEditor): Promise<string | null> {
    const client = await this.running();
    const place = client.code2ProtocolConverter.asTextDocumentPositionParams(editor.document, editor.selection.active);
    return client.sendRequest(ExecuteCommandRequest.type, { command: 'tfpf-ls.schema', arguments: [place] });
  }

  /** Explains Terraform's output or an address. The provider that a document belongs to is asked first. */
  async explain(text: string, document: vscode.TextDocument | undefined): Promise<Line[]> {
    const client = await this.running();
    const textDocument = document && client.code2ProtocolConverter.asTextDocumentIdentifier(document);
    const page: { lines: { text: string; location?: Location }[] } = await client.sendRequest(ExecuteCommandRequest.type, {
      command: 'tfpf-ls.explain',
      arguments: [{ text, textDocument }],
    });
    return page.lines.map((line) => ({ ...line, location: line.location && client.protocol2CodeConverter.asLocation(line.location) }));
  }

  /** Starts a new schema version of the resource at an editor's cursor. The server applies the edit, and says what it did. */
  async startVersion(editor: vscode.TextEditor, revision: string): Promise<void> {
    const client = await this.running();
    const place = client.code2ProtocolConverter.asTextDocumentPositionParams(editor.document, editor.selection.active);
    await client.sendRequest(ExecuteCommandRequest.type, { command: 'tfpf-ls.newSchemaVersion', arguments: [{ ...place, revision }] });
  }

  private async running(): Promise<LanguageClient> {
    await this.restarts;
    if (!this.client?.isRunning()) {
      throw new Error('tfpf-ls is not running. It starts in Go modules that require terraform-plugin-framework.');
    }
    return this.client;
  }

  private program(): string {
    const bundled = this.context.asAbsolutePath(process.platform === 'win32' ? 'bin/tfpf-ls.exe' : 'bin/tfpf-ls');
    return vscode.workspace.getConfiguration('tfpf-ls').get<string>('path') || (existsSync(bundled) ? bundled : 'tfpf-ls');
  }

  private async start(program: string): Promise<void> {
    this.status.showOne('indexing', 'starting');
    // A program that does not run would get several messages from the client, none of which says what to do.
    const { stdout } = await promisify(execFile)(program, ['version'], { timeout: 30_000 });
    if (!stdout.startsWith('tfpf-ls ')) {
      throw new Error('it is some other program');
    }
    this.output.info(`starting ${stdout.trim()} from ${program}`);

    const client = new LanguageClient(
      'tfpf-ls',
      { command: program, args: ['serve'] },
      {
        documentSelector: [
          { scheme: 'file', language: 'go' },
          // By name, since these have a language only if another extension gives them one.
          { scheme: 'file', pattern: '**/*.{tf,tfquery.hcl,md,markdown,tmpl}' },
        ],
        initializationOptions: () => vscode.workspace.getConfiguration('tfpf-ls'),
        synchronize: { configurationSection: 'tfpf-ls' },
        middleware: rulePages,
        outputChannel: this.output,
        stdioOptions: { stdout: forwardLog, stderr: forwardLog },
        revealOutputChannelOn: RevealOutputChannelOn.Never,
      },
    );
    client.registerFeature(statusFeature);
    client.onNotification('tfpf-ls/status', ({ statuses }: { statuses: Status[] }) => this.status.show(statuses));
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Stopped && this.client === client) {
        this.status.showOne('error', 'the server has stopped');
      }
    });
    this.client = client;
    await client.start();
  }

  private showFailure(program: string, error: unknown): void {
    const missing = error instanceof Error && 'code' in error && error.code === 'ENOENT';
    const reason = missing ? 'there is no such program' : error instanceof Error ? error.message.trim() : String(error);
    const message = `tfpf-ls cannot start ${program}: ${reason}. Check the setting tfpf-ls.path.`;
    this.output.error(message);
    this.status.showOne('error', message);
    void vscode.window
      .showErrorMessage(message, 'Open Settings')
      .then((choice) => choice && vscode.commands.executeCommand('workbench.action.openSettings', 'tfpf-ls.path'));
  }
}
