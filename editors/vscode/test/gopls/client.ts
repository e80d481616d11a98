import * as vscode from 'vscode';
import { LanguageClient, RevealOutputChannelOn } from 'vscode-languageclient/node';

/** gopls starts on a command, so that the test decides which server comes first. */
export function activate(context: vscode.ExtensionContext): void {
  const client = new LanguageClient(
    'gopls',
    { command: 'gopls' },
    { documentSelector: [{ scheme: 'file', language: 'go' }], revealOutputChannelOn: RevealOutputChannelOn.Never },
  );
  context.subscriptions.push(
    client,
    vscode.commands.registerCommand('gopls.start', () => client.start()),
  );
}
