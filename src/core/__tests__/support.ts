import type * as Ruff from '@wasm-fmt/ruff_fmt';
import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { runInThisContext } from 'node:vm';
import { loadWorkspace, type Formatter, type IWorkspace } from '..';

/** Prints each source's comments, or its syntax error. Magics count as `pass`. */
const CHECK_SCRIPT = `
import io, json, re, sys, tokenize, warnings
warnings.simplefilter("ignore")
def read(source):
    source = re.sub(r"(?m)^([ \\t]*)(%%?|!)[a-z].*", r"\\1pass", source)
    try:
        compile(source, "<cell>", "exec")
        tokens = list(tokenize.generate_tokens(io.StringIO(source, newline=None).readline))
    except (SyntaxError, ValueError) as error:
        return {"error": str(error), "comments": []}
    return {"error": None, "comments": [t.string for t in tokens if t.type == tokenize.COMMENT]}
json.dump([read(source) for source in json.load(sys.stdin.buffer)], sys.stdout)
`;

export interface IPythonParseResult {
  readonly error: string | null;
  readonly comments: readonly string[];
}

/** The formatter is an ES module that reads `import.meta`, so it needs Node's loader, not Jest's. */
const requireNatively = runInThisContext('process.getBuiltinModule("module").createRequire')(
  __filename
);
const ruff: typeof Ruff = requireNatively('@wasm-fmt/ruff_fmt/node');
const formatWithRuff: Formatter = (code, options) => ruff.format(code, null, options);

export function loadTestWorkspace(formatter: Formatter = formatWithRuff): Promise<IWorkspace> {
  // Given a path, the parser would use `import()`, which jest lacks.
  const grammar = readFileSync(require.resolve('tree-sitter-python/tree-sitter-python.wasm'));
  return loadWorkspace({ grammar }, formatter);
}

/** Uses CPython, because the tree-sitter grammar accepts some invalid code. */
export function parseWithPython(sources: readonly string[]): IPythonParseResult[] {
  const { status, stdout, stderr, error } = spawnSync('python3', ['-c', CHECK_SCRIPT], {
    input: JSON.stringify(sources),
    encoding: 'utf8',
    maxBuffer: Infinity
  });
  if (status !== 0) {
    throw error ?? new Error(stderr);
  }
  return JSON.parse(stdout);
}
