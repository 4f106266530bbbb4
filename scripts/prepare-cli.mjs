// npm runs this before packing or installing from git. It works around two npm faults in a global
// install from git, which is how pre-commit installs a hook.
import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';

// npm omits the development dependencies.
if (!existsSync('node_modules/esbuild')) {
  execSync('npm ci --global=false --include=dev --ignore-scripts --no-audit', { stdio: 'inherit' });
}
await import('./build-cli.mjs');

// npm symlinks its temporary clone, unpacks through the symlink, and deletes the clone.
if (basename(process.cwd()).startsWith('git-clone')) {
  const root = execSync('npm root --global', { encoding: 'utf8' }).trim();
  const installed = join(root, process.env.npm_package_name);
  if (existsSync(installed) && realpathSync(installed) === process.cwd()) {
    unlinkSync(installed);
    mkdirSync(installed);
  }
}
