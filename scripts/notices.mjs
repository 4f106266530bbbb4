import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_DIRECTORY = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;

/** Returns the license texts of the packages that contain any of `inputPaths`, and that of Ruff. */
export function formatNotices(inputPaths) {
  const directories = new Set(inputPaths.flatMap(path => PACKAGE_DIRECTORY.exec(path) ?? []));
  // The formatter's package has only the license of its wrapper.
  const ruff = `Ruff, compiled into ruff.wasm (MIT)\n\n${readFileSync('licenses/ruff.txt', 'utf8')}`;
  return [...[...directories].sort().map(formatNotice), ruff].join(`\n${'-'.repeat(80)}\n\n`);
}

function formatNotice(directory) {
  const readText = name => readFileSync(join(directory, name), 'utf8');
  const { name, version, license } = JSON.parse(readText('package.json'));
  const fileNames = readdirSync(directory).filter(entry => /^(licen[cs]e|notice)/i.test(entry));
  if (fileNames.length === 0) {
    throw new Error(`The bundled package ${name} has no license file in ${directory}.`);
  }
  return `${name} ${version} (${license})\n\n${fileNames.map(readText).join('\n').trim()}\n`;
}
