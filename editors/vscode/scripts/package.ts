// Builds tfpf-ls-TARGET.vsix with the server inside. The one argument is the target, by default this machine's.
import { execFileSync } from 'node:child_process';
import { copyFileSync, rmSync } from 'node:fs';
import { createVSIX } from '@vscode/vsce';

import { repository, version } from '../package.json';

const systems = new Map([['linux', 'linux'], ['alpine', 'linux'], ['darwin', 'darwin'], ['win32', 'windows']]);
const processors = new Map([['x64', 'amd64'], ['arm64', 'arm64']]);

async function main(target: string): Promise<void> {
  const [system = '', processor = ''] = target.split('-');
  const GOOS = systems.get(system);
  const GOARCH = processors.get(processor);
  if (!GOOS || !GOARCH) {
    throw new Error(`unknown target ${target}: use {${[...systems.keys()].join()}}-{${[...processors.keys()].join()}}`);
  }
  rmSync('bin', { recursive: true, force: true });
  execFileSync('go', ['build', '-trimpath', `-ldflags=-s -w -X main.version=v${version}`, '-o', 'bin/', '../../cmd/tfpf-ls'], {
    env: { ...process.env, GOOS, GOARCH, CGO_ENABLED: '0' },
    stdio: 'inherit',
  });
  copyFileSync('../../LICENSE', 'LICENSE');
  await createVSIX({
    target,
    packagePath: `tfpf-ls-${target}.vsix`,
    dependencies: false,
    baseContentUrl: `${repository.url}/blob/HEAD/${repository.directory}`,
    baseImagesUrl: `${repository.url}/raw/HEAD/${repository.directory}`,
  });
}

main(process.argv[2] ?? `${process.platform}-${process.arch}`).catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
});
