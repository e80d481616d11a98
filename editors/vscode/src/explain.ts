import * as vscode from 'vscode';

import type { Server } from './server';

/** One line of an explanation. The first that has a location is the likeliest cause. */
export interface Line {
  text: string;
  location?: vscode.Location | undefined;
}

/** Goes to the cause of a Terraform error, and shows the explanation beside it, with a link on each place. */
export class Explanations implements vscode.TextDocumentContentProvider, vscode.DocumentLinkProvider {
  static readonly scheme = 'tfpf-ls-explain';

  private readonly uri = vscode.Uri.from({ scheme: Explanations.scheme, path: '/Explanation.txt' });
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private lines: Line[] = [];

  readonly onDidChange = this.changed.event;

  constructor(private readonly server: Server) {}

  provideTextDocumentContent(): string {
    return this.lines.map((line) => `${line.text}\n`).join('');
  }

  provideDocumentLinks(): vscode.DocumentLink[] {
    return this.lines.flatMap(({ text, location }, row) => {
      const place = /\S+:\d+/.exec(text);
      if (!location || !place) {
        return [];
      }
      const { line, character } = location.range.start;
      const range = new vscode.Range(row, place.index, row, place.index + place[0].length);
      return [new vscode.DocumentLink(range, location.uri.with({ fragment: `L${line + 1},${character + 1}` }))];
    });
  }

  /** Explains the selection, or else the clipboard. */
  async show(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    const selected = editor?.document.getText(editor.selection);
    const text = selected || (await vscode.env.clipboard.readText());
    try {
      this.lines = await vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: 'tfpf-ls: explaining' }, () =>
        this.server.explain(text, editor?.document),
      );
    } catch (error) {
      const reason = error instanceof Error ? error.message : String(error);
      void vscode.window.showWarningMessage(`Cannot explain the ${selected ? 'selection' : 'clipboard'}: ${reason}`);
      return;
    }
    this.changed.fire(this.uri);
    const cause = this.lines.find((line) => line.location)?.location;
    if (cause) {
      // A cursor and no selection, so that the next call reads the clipboard.
      const cursor = new vscode.Range(cause.range.start, cause.range.start);
      await vscode.window.showTextDocument(cause.uri, { selection: cursor, viewColumn: vscode.ViewColumn.One });
    }
    await vscode.window.showTextDocument(this.uri, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true, preview: false });
  }
}
