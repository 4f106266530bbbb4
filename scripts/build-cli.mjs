// Bundles the command line, with the parser and the formatter beside it, into dist/ or the directory given.
import { cpSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { build } from 'esbuild';
import { formatNotices } from './notices.mjs';

const { resolve } = createRequire(import.meta.url);
const outdir = process.argv[2] ?? 'dist';

/** Commander imports the slow `child_process` only for executable subcommands, which are unused. */
const withoutChildProcess = {
  name: 'without-child-process',
  setup(bundler) {
    bundler.onResolve({ filter: /^node:child_process$/ }, ({ path, importer }) =>
      importer.includes('commander') ? { path, namespace: 'empty' } : undefined
    );
    bundler.onLoad({ filter: /./, namespace: 'empty' }, () => ({ contents: '' }));
  }
};

/** Modules that stay separate files in `outdir`, by import specifier. */
const EXTERNAL_PATHS = new Map([
  // The launcher enables the compile cache before it loads this.
  ['./main', './main.cjs'],
  // Tinypool finds its worker script relative to its own file, so it cannot be bundled.
  ['tinypool', './tinypool/dist/index.js']
]);

const externalModules = {
  name: 'external-modules',
  setup(bundler) {
    bundler.onResolve({ filter: /^(\.\/main|tinypool)$/ }, ({ path }) => ({
      path: EXTERNAL_PATHS.get(path),
      external: true
    }));
  }
};

const { metafile } = await build({
  entryPoints: {
    withcolumns: 'src/cli/launch.ts',
    main: 'src/cli/main.ts',
    worker: 'src/cli/worker.ts',
    ruff: resolve('@wasm-fmt/ruff_fmt/wasm'),
    'tree-sitter-python': resolve('tree-sitter-python/tree-sitter-python.wasm'),
    'web-tree-sitter': resolve('web-tree-sitter/web-tree-sitter.wasm')
  },
  outdir,
  outExtension: { '.js': '.cjs' },
  bundle: true,
  metafile: true,
  minify: true,
  platform: 'node',
  target: 'node26',
  // Node starts CommonJS faster than its module loader, which `import()` would initialize.
  format: 'cjs',
  supported: { 'dynamic-import': false },
  alias: { 'web-tree-sitter': resolve('web-tree-sitter') },
  // Only the formatter's `fetch` loader reads it, which is unused.
  define: { 'import.meta.url': 'undefined' },
  loader: { '.wasm': 'copy', '.py': 'text' },
  plugins: [withoutChildProcess, externalModules],
  logLevel: 'warning'
});

writeFileSync(
  join(outdir, 'third-party-licenses.txt'),
  formatNotices(Object.keys(metafile.inputs))
);
cpSync(dirname(resolve('tinypool/package.json')), join(outdir, 'tinypool'), { recursive: true });
