/** Builds a `Program` from source, for the tests of the layers below the workspace. */
import { readFileSync } from 'node:fs';
import { SPARK_FACTS } from '../pyspark/library';
import type { ICell } from '../semantic/program';
import { Program } from '../semantic/program';
import { indexModule } from '../semantic/scopes';
import type { IModule } from '../syntax/ast';
import type { Parse } from '../syntax/parser';
import { loadParser } from '../syntax/parser';

let parse: Parse;

beforeAll(async () => {
  const grammar = readFileSync(require.resolve('tree-sitter-python/tree-sitter-python.wasm'));
  parse = await loadParser({ grammar });
});

/** Returns the program whose only cell is `source`. Throws if `source` has a syntax error. */
export function createProgram(source: string): { program: Program; module: IModule } {
  const parseCell = (text: string): ICell => {
    const module = parse(text, 'ipython');
    return { module, index: indexModule(module) };
  };
  const program = new Program([source], () => parseCell(source), parseCell, SPARK_FACTS);
  const { module } = program.getCell(0);
  if (module.opaqueRegions.some(({ cause }) => cause === 'syntax')) {
    throw new Error(`The test source has a syntax error: ${source}`);
  }
  return { program, module };
}
