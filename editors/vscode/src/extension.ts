import * as vscode from 'vscode';

import { Explanations } from './explain';
import { hasProvider } from './providers';
import { SchemaPages } from './schema';
import { Server } from './server';
import { startSchemaVersion } from './version';

let server: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const output = vscode.window.createOutputChannel('tfpf-ls', { log: true });
  const running = (server = new Server(context, output));
  const pages = new SchemaPages(running);
  const explanations = new Explanations(running);

  // Once started, the server finds further providers by itself.
  const startIfNeeded = async () => {
    if (!running.wanted && (await hasProvider()) && !running.wanted) {
      await running.restart();
    }
  };
  const goMods = vscode.workspace.createFileSystemWatcher('**/go.mod');

  context.subscriptions.push(
    output,
    goMods,
    goMods.onDidCreate(startIfNeeded),
    goMods.onDidChange(startIfNeeded),
    vscode.workspace.onDidChangeWorkspaceFolders(startIfNeeded),
    vscode.workspace.onDidOpenTextDocument((document) => document.languageId === 'go' && startIfNeeded()),
    vscode.workspace.onDidChangeConfiguration(
      (event) => running.wanted && event.affectsConfiguration('tfpf-ls.path') && running.restart(),
    ),
    vscode.workspace.registerTextDocumentContentProvider(SchemaPages.scheme, pages),
    vscode.workspace.registerTextDocumentContentProvider(Explanations.scheme, explanations),
    vscode.languages.registerDocumentLinkProvider({ scheme: Explanations.scheme }, explanations),
    vscode.commands.registerCommand('tfpf-ls.explainError', () => explanations.show()),
    vscode.commands.registerCommand(Explanations.goToCommand, (row: number) => explanations.goTo(row)),
    vscode.commands.registerCommand('tfpf-ls.showSchema', () => pages.show()),
    vscode.commands.registerCommand('tfpf-ls.startSchemaVersion', () => {
      const editor = vscode.window.activeTextEditor;
      return editor && startSchemaVersion(running, editor);
    }),
    vscode.commands.registerCommand('tfpf-ls.restart', () => running.restart()),
    vscode.commands.registerCommand('tfpf-ls.showOutput', () => output.show()),
  );
  await startIfNeeded();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
