/** Ruff's formatter, which is compiled when the first rewrite needs it. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { format, initSync } from '@wasm-fmt/ruff_fmt/web';
import type { Formatter } from '../core';

let isInitialized = false;

export const formatPython: Formatter = (code, options) => {
  if (!isInitialized) {
    initSync(readFileSync(join(__dirname, 'ruff.wasm')));
    isInitialized = true;
  }
  return format(code, null, options);
};
