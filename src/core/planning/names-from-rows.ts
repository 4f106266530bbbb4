/** Column names that are computed from data differ only in case too often to leave that unchecked. */
import { createWordSet } from '../collections';
import { listMembers } from '../pyspark/frame-members';
import { programMentions } from '../semantic/program';
import { sliceContains } from '../semantic/slicing';
import type { Node } from '../syntax/ast';
import { getMethodName } from '../syntax/walk';
import type { ILoopContext } from './plan';

const RETURNS_ROWS = new RegExp(`^(${listMembers('returnsRows').join('|')}|collectAsMap)$`);
const MENTIONS_ROWS = new RegExp(listMembers('returnsRows').join('|'));
const SCHEMA_MEMBERS = createWordSet('columns dtypes schema');

export function hasNamesFromRows({ program, module, sites }: ILoopContext): boolean {
  const isSchema = (node: Node): boolean =>
    node.kind === 'attribute' && SCHEMA_MEMBERS.has(node.name);
  return (
    programMentions(program, MENTIONS_ROWS) &&
    sites.some(
      ({ kind, args }) =>
        kind === 'columns' &&
        sliceContains(
          program,
          { node: args[0], module },
          node => RETURNS_ROWS.test(getMethodName(node) ?? ''),
          node => !isSchema(node)
        )
    )
  );
}
