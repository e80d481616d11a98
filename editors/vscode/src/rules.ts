import * as vscode from 'vscode';
import type { Middleware } from 'vscode-languageclient/node';

/** The server offers a rule's page as a Markdown file. This shows it rendered, beside the code. */
export const rulePages: Middleware = {
  // A link to the file itself would open its source.
  handleDiagnostics: (uri, diagnostics, next) => {
    for (const { code } of diagnostics) {
      if (typeof code === 'object') {
        code.target = vscode.Uri.from({ scheme: 'command', path: 'tfpf-ls.showRule', query: JSON.stringify([code.value]) });
      }
    }
    next(uri, diagnostics);
  },
  window: {
    // The server shows no other documents.
    showDocument: async ({ uri }) => {
      await vscode.commands.executeCommand('markdown.showPreviewToSide', vscode.Uri.parse(uri));
      return { success: true };
    },
  },
};
