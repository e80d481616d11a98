import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import type * as vscode from 'vscode';

const levels = ['debug', 'info', 'warn', 'error'] as const;

/** Copies the server's log, whose lines are a time, a level and a message. Any other line, as of a crash, is an error. */
export function forwardLog(input: Readable, output: vscode.LogOutputChannel): void {
  createInterface({ input }).on('line', (line) => {
    const [, level, ...message] = line.split('\t');
    const method = levels.find((name) => name === level?.toLowerCase());
    output[method ?? 'error'](method ? message.join(' ') : line);
  });
}
