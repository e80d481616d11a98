import * as path from 'node:path';
import * as vscode from 'vscode';

/** One line of what the server says of itself. */
export interface Status {
  root: string;
  state: 'error' | 'indexing' | 'ready' | 'idle';
  message: string;
  /** It is ready, but some code is not being examined. The message names that. */
  incomplete?: boolean;
}

/** The most pressing state comes first. */
const icons = [
  ['error', '$(error)'],
  ['indexing', '$(sync~spin)'],
  ['incomplete', '$(warning)'],
  ['ready', '$(check)'],
] as const;

/** The item in the status bar. It is hidden until the server is wanted. */
export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem('status', vscode.StatusBarAlignment.Right);

  constructor() {
    this.item.name = 'tfpf-ls';
    this.item.command = 'tfpf-ls.showOutput';
  }

  show(statuses: Status[]): void {
    const states = new Set(statuses.map((s) => (s.incomplete ? 'incomplete' : s.state)));
    const [worst, icon] = icons.find(([state]) => states.has(state)) ?? ['idle', '$(circle-slash)'];
    this.item.text = `${icon} tfpf-ls: ${worst}`;
    this.item.tooltip = statuses.map((s) => (s.root ? `${path.basename(s.root)}: ${s.message}` : s.message)).join('\n');
    this.item.backgroundColor = worst === 'error' ? new vscode.ThemeColor('statusBarItem.errorBackground') : undefined;
    this.item.show();
  }

  showOne(state: Status['state'], message: string): void {
    this.show([{ root: '', state, message }]);
  }

  dispose(): void {
    this.item.dispose();
  }
}
