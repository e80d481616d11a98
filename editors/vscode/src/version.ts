import * as vscode from 'vscode';

/** Asks for a revision, and has the server start a new schema version of the resource at the cursor. */
export async function startSchemaVersion(editor: vscode.TextEditor): Promise<void> {
  const { line, character } = editor.selection.active;
  const revision = await vscode.window.showInputBox({
    title: 'Start a new schema version',
    prompt: 'The git revision that has the prior schema. Leave it empty for the last release tag.',
  });
  if (revision !== undefined) {
    // The language client registers the server's commands, and shows their errors.
    await vscode.commands.executeCommand('tfpf-ls.newSchemaVersion', {
      textDocument: { uri: editor.document.uri.toString() },
      position: { line, character },
      revision: revision.trim(),
    });
  }
}
