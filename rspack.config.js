// Merged into the configuration that JupyterLab's extension builder generates.
const { CopyRspackPlugin, DefinePlugin } = require('@rspack/core');

module.exports = {
  resolve: { extensions: ['.ts', '...'] },
  module: {
    rules: [
      { test: /\.ts$/, loader: 'builtin:swc-loader', options: { jsc: { target: 'es2024' } } },
      // Keeps what `core/index.ts` re-exports out of the chunks that do not use it.
      { test: /src[\\/]core[\\/].*\.ts$/, sideEffects: false },
      { test: /\.wasm$/, type: 'asset/resource' },
      { test: /\.(py|md)$/, type: 'asset/source' },
      { test: /\.svg$/, issuer: /\.ts$/, type: 'asset/source' }
    ]
  },
  // JupyterLab waits for the extension at start, so its code and styles are one request.
  optimization: { splitChunks: { cacheGroups: { defaultVendors: false } } },
  // The grammar is over the size at which Rspack warns, but it is fetched only on demand.
  performance: { hints: false },
  plugins: [
    // web-tree-sitter reads `import.meta.url`, which would bake in the build machine's path.
    new DefinePlugin({ 'import.meta.url': 'self.location.href' }),
    // third-party-licenses.json covers the formatter's package, but not Ruff inside its WASM.
    new CopyRspackPlugin({ patterns: [{ from: 'licenses/ruff.txt', to: 'ruff-license.txt' }] })
  ]
};
