import * as vscode from 'vscode';

import { showRefusal } from './refusal';
import type { Server } from './server';

/** Shows a resource's schema in a Markdown preview beside the code. */
export class SchemaPages implements vscode.TextDocumentContentProvider {
  static readonly scheme = 'tfpf-ls';

  private readonly uri = vscode.Uri.from({ scheme: SchemaPages.scheme, path: '/Schema.md' });
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private page = '';

  readonly onDidChange = this.changed.event;

  constructor(private readonly server: Server) {}

  provideTextDocumentContent(): string {
    return this.page;
  }

  async show(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    let page: string | null | undefined;
    try {
      page = editor && (await this.server.schemaAt(editor));
    } catch (error) {
      showRefusal('Cannot show the schema', error);
      return;
    }
    if (!page) {
      void vscode.window.showInformationMessage('No resource or data source uses this file.');
      return;
    }
    this.page = page;
    this.changed.fire(this.uri);
    await vscode.commands.executeCommand('markdown.showPreviewToSide', this.uri);
  }
}
