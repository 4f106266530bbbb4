/** Whether a frame can have two columns of one name, as far as the source shows. */
import { createWordSet } from '../collections';
import type { Program } from '../semantic/program';
import { programMentions } from '../semantic/program';
import { MAX_SOURCES, walkProvenance } from '../semantic/provenance';
import { getChainBase, listChainMethods } from '../syntax/access-paths';
import type { Expr, IModule } from '../syntax/ast';
import { hasMemberTrait } from './frame-members';

const JOIN_MENTION = /join\b/i;
const READS_TABLE = createWordSet('table range load csv parquet json orc');

/** Whether the frame may have two columns of one name, as far as the source shows. */
export function followsJoin(program: Program, module: IModule, node: Expr): boolean {
  const findShapingMethod = (node: Expr): string | undefined =>
    listChainMethods(node).find(
      method => hasMemberTrait(method, 'listsColumns') || hasMemberTrait(method, 'joins')
    );
  const hasJoin = programMentions(program, JOIN_MENTION);
  for (const ancestor of hasJoin
    ? walkProvenance(program, { node, module }, node => !findShapingMethod(node))
    : []) {
    if (/join/i.test(findShapingMethod(ancestor.node) ?? '')) {
      return true;
    }
  }
  return false;
}

/** Whether the frame comes from a table or a file through methods that repeat no column name. */
export function hasUniqueColumns(program: Program, module: IModule, node: Expr): boolean {
  const getSource = (frame: Expr): string | undefined =>
    listChainMethods(frame).find(
      method => !hasMemberTrait(method, 'keepsNamesUnique') && method !== 'fill'
    );
  const history = [...walkProvenance(program, { node, module }, frame => !getSource(frame))];
  return (
    history.length < MAX_SOURCES &&
    history.some(ancestor => getSource(ancestor.node)) &&
    history.every(ancestor => {
      const source = getSource(ancestor.node);
      return source
        ? READS_TABLE.has(source)
        : !ancestor.parameter && getChainBase(ancestor.node).kind === 'name';
    })
  );
}
