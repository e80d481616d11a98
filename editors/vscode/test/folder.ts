import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';

// Files of the example provider.
export const backup = 'internal/provider/backup.go';
export const server = 'internal/provider/server.go';
export const site = 'internal/provider/site.go';
export const team = 'internal/provider/team.go';
export const volume = 'internal/provider/volume.go';

/** A folder on disk, for the editor to open. Names are relative to it. */
export class Folder {
  constructor(readonly dir: string) {}

  /** Makes it a copy of the example provider. */
  copyExample(): void {
    cpSync('../../examples', this.dir, { recursive: true });
    this.configure({});
  }

  path(name: string): string {
    return path.join(this.dir, name);
  }

  read(name: string): string {
    return readFileSync(this.path(name), 'utf8');
  }

  write(name: string, text: string, mode?: number): void {
    mkdirSync(path.dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), text, { mode });
  }

  /** Replaces the folder's own settings. */
  configure(settings: object): void {
    this.write('.vscode/settings.json', JSON.stringify(settings));
  }

  git(...args: string[]): void {
    const settings = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
    execFileSync('git', [...settings, ...args], { cwd: this.dir, stdio: 'pipe' });
  }
}
