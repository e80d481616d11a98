import { readFile } from 'node:fs/promises';
import * as path from 'node:path';
import * as vscode from 'vscode';

const requiresFramework = /github\.com\/hashicorp\/terraform-plugin-framework"?\s+v/;

/** Reports whether a module that requires the framework holds an open Go file or a folder, or lies below a folder. */
export async function hasProvider(): Promise<boolean> {
  const open = vscode.workspace.textDocuments
    .filter((document) => document.languageId === 'go' && document.uri.scheme === 'file')
    .map((document) => path.dirname(document.uri.fsPath));
  const folders = (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
  if (await anyInProvider([...open, ...folders])) {
    return true;
  }
  const below = await vscode.workspace.findFiles('**/go.mod', '**/{vendor,testdata,node_modules}/**');
  return anyInProvider(below.map((goMod) => path.dirname(goMod.fsPath)));
}

async function anyInProvider(dirs: string[]): Promise<boolean> {
  return (await Promise.all(dirs.map(inProvider))).includes(true);
}

async function inProvider(dir: string): Promise<boolean> {
  try {
    return requiresFramework.test(await readFile(path.join(dir, 'go.mod'), 'utf8'));
  } catch {
    return path.dirname(dir) !== dir && inProvider(path.dirname(dir));
  }
}
