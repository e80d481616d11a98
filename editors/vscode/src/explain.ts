import * as vscode from 'vscode';

import { showRefusal } from './refusal';
import type { Server } from './server';

/** One line of an explanation. The first that has a location is the likeliest cause. */
export interface Line {
  text: string;
  location?: vscode.Location | undefined;
}

/** Goes to the cause of a Terraform error, and shows the explanation beside it, with a link on each place. */
export class Explanations implements vscode.TextDocumentContentProvider, vscode.DocumentLinkProvider {
  static readonly scheme = 'tfpf-ls-explain';
  /** Links run this command, since one to a file would open that on top of the explanation. */
  static readonly goToCommand = 'tfpf-ls.goToExplainedPlace';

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
      const range = new vscode.Range(row, place.index, row, place.index + place[0].length);
      const link = new vscode.DocumentLink(range, vscode.Uri.from({ scheme: 'command', path: Explanations.goToCommand, query: `[${row}]` }));
      link.tooltip = 'Go to the code';
      return [link];
    });
  }

  /** Opens the place that a line of the explanation names. It selects nothing, so that the next explanation is of the clipboard. */
  async goTo(row: number): Promise<void> {
    const location = this.lines[row]?.location;
    if (location) {
      const cursor = new vscode.Range(location.range.start, location.range.start);
      await vscode.window.showTextDocument(location.uri, { selection: cursor, viewColumn: vscode.ViewColumn.One });
    }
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
      showRefusal(`Cannot explain the ${selected ? 'selection' : 'clipboard'}`, error);
      return;
    }
    this.changed.fire(this.uri);
    await this.goTo(this.lines.findIndex((line) => line.location));
    await vscode.window.showTextDocument(this.uri, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true, preview: false });
  }
}
