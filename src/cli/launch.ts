#!/usr/bin/env node
/** The executable. It is separate from main.ts because the cache covers only later modules. */
import { enableCompileCache } from 'node:module';
import { delimiter, join } from 'node:path';
import { setFlagsFromString } from 'node:v8';

const MIN_NODE_VERSION = 26;
const EXIT_ERROR = 2;

function isSupportedVersion(version: string): boolean {
  return parseInt(version) >= MIN_NODE_VERSION;
}

/** pre-commit prefers the distribution's `nodejs` to a newer `node` that precedes it on PATH. */
async function relaunchOnSupportedNode(): Promise<number> {
  const { spawnSync } = await import('node:child_process');
  const node = (process.env.PATH ?? '')
    .split(delimiter)
    .filter(Boolean)
    .map(directory => join(directory, 'node'))
    .find(path =>
      isSupportedVersion(String(spawnSync(path, ['-p', 'process.versions.node']).stdout))
    );
  if (!node) {
    console.error(
      `error: withcolumns needs Node.js ${MIN_NODE_VERSION} or later, but ${process.execPath} is version ${process.versions.node}.`
    );
    return EXIT_ERROR;
  }
  return spawnSync(node, process.argv.slice(1), { stdio: 'inherit' }).status ?? EXIT_ERROR;
}

async function launch(): Promise<void> {
  enableCompileCache();
  // Node caches a module before it runs, so lazy compilation would leave most functions out.
  setFlagsFromString('--no-lazy');
  const { runCommandLine } = await import('./main');
  setFlagsFromString('--lazy');
  runCommandLine();
}

if (isSupportedVersion(process.versions.node)) {
  void launch();
} else {
  void relaunchOnSupportedNode().then(code => (process.exitCode = code));
}
