/**
 * The builder requires the newest version of each host package unless `sharedPackages` overrides
 * it, and an older JupyterLab then logs a version warning.
 */
import { globSync, readFileSync } from 'node:fs';
import ts from 'typescript';
import manifest from '../../../package.json';

const HOST_PACKAGE = /^(@jupyter(lab)?\/[^/]+|@lumino\/[^/]+|@codemirror\/(state|view|language))/;

/** Compiles each file first, which erases its type-only imports. */
function findImportedHostPackages(): string[] {
  const compilerOptions = { module: ts.ModuleKind.ESNext };
  const packageNames = globSync('src/**/*.ts', { exclude: ['**/__tests__/**', '**/*.d.ts'] })
    .map(path => ts.transpile(readFileSync(path, 'utf8'), compilerOptions))
    .flatMap(code => ts.preProcessFile(code).importedFiles)
    .flatMap(({ fileName }) => HOST_PACKAGE.exec(fileName)?.[0] ?? []);
  return [...new Set(packageNames)];
}

test('each imported host package accepts every release of its major version', () => {
  const packageNames = findImportedHostPackages();
  expect(packageNames).toContain('@jupyterlab/notebook');
  const sharedPackages: Record<string, { requiredVersion: string }> =
    manifest.jupyterlab.sharedPackages;
  const tooStrict = packageNames.filter(
    name => !/^\^\d+\.0\.0$/.test(sharedPackages[name]?.requiredVersion ?? '')
  );
  expect(tooStrict).toEqual([]);
});
