import * as vscode from 'vscode';

/** Says why the server would not do something. Left to the editor, the error would be a modal dialog about a failed command. */
export function showRefusal(what: string, error: unknown): void {
  const reason = error instanceof Error ? error.message : String(error);
  // A notification makes a link of `[text](command:...)`, and a reason may quote what a stranger wrote.
  void vscode.window.showWarningMessage(`${what}: ${reason.replaceAll('](', '] (')}`);
}
