import wasmUrl from '@wasm-fmt/ruff_fmt/ruff_fmt_bg.wasm';
import type * as Ruff from '@wasm-fmt/ruff_fmt/web';

import type { Formatter } from '../../core';

let ruff: typeof Ruff | undefined;
let loading: Promise<void> | undefined;

/** Returns `code` unchanged until `loadFormatter` has succeeded. */
export const formatPython: Formatter = (code, options) => ruff?.format(code, null, options) ?? code;

/** Fetches Ruff's formatter, once. Rewrites do not depend on it, so a failure is only logged. */
export function loadFormatter(): Promise<void> {
  return (loading ??= initializeRuff().catch((error: unknown) => {
    console.warn('withColumns could not load its formatter.', error);
  }));
}

async function initializeRuff(): Promise<void> {
  const module = await import('@wasm-fmt/ruff_fmt/web');
  await module.default(wasmUrl);
  ruff = module;
}
