import * as vscode from 'vscode';

import { showRefusal } from './refusal';
import type { Server } from './server';

/** Asks for a revision, and has the server start a new schema version of the resource at the cursor. */
export async function startSchemaVersion(server: Server, editor: vscode.TextEditor): Promise<void> {
  const revision = await vscode.window.showInputBox({
    title: 'Start a new schema version',
    prompt: 'The git revision that has the prior schema. Leave it empty for the last release tag.',
    ignoreFocusOut: true, // to look the revision up
  });
  if (revision === undefined) {
    return;
  }
  try {
    await vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: 'tfpf-ls: writing the upgrader' }, () =>
      server.startVersion(editor, revision.trim()),
    );
  } catch (error) {
    showRefusal('Cannot start a new schema version', error);
  }
}
