import * as vscode from 'vscode';
import type { Server } from './server';

/** Asks for a revision, and has the server start a new schema version of the resource at the cursor. */
export async function startSchemaVersion(server: Server, editor: vscode.TextEditor): Promise<void> {
  const revision = await vscode.window.showInputBox({
    title: 'Start a new schema version',
    prompt: 'The git revision that has the prior schema. Leave it empty for the last release tag.',
  });
  if (revision !== undefined) {
    await server.startVersion(editor, revision.trim());
  }
}
