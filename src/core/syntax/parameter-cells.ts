/** Parameter cells, whose assignments the notebook's caller overrides. */
import type { IRange } from '../text/ranges';
import type { IModule, IOpaqueRegion } from './ast';
import { isDefinition, listDescendants, listTargetLeaves } from './walk';

/** Fabric's marker, and jupytext's form of the cell tag. */
const PARAMETER_MARKER =
  /^# ?(?:PARAMETERS CELL\b|(?:%%|\+) .*\btags\b.*["'](?:injected-)?parameters["'])/;
const JUPYTEXT_LIGHT_MARKER = /^# [+-](?: |$)/;

/**
 * Models each override as an opaque region at the end of its cell. `isTagged` covers the whole
 * module.
 */
export function addParameterOverrides(module: IModule, isTagged: boolean): IModule {
  const cells = isTagged ? [{ from: 0, to: module.text.length }] : findParameterCells(module);
  const overrides = cells.map(({ from, to }): IOpaqueRegion => {
    const names = module.root.body
      .filter(
        statement => from <= statement.from && statement.from < to && !isDefinition(statement)
      )
      .flatMap(statement => listDescendants(statement, node => !isDefinition(node)))
      .flatMap(node => (node.kind === 'assign' ? node.targets.flatMap(listTargetLeaves) : []))
      .flatMap(target => (target.kind === 'name' ? [target.id] : []));
    return { from: to, to, cause: 'magic', words: new Set(names) };
  });
  return overrides.length > 0
    ? { ...module, opaqueRegions: [...module.opaqueRegions, ...overrides] }
    : module;
}

function findParameterCells({ text, comments, cellMarkers, root }: IModule): IRange[] {
  const matches = (pattern: RegExp, { from, to }: IRange): boolean =>
    pattern.test(text.slice(from, to));
  return comments
    .filter(comment => matches(PARAMETER_MARKER, comment))
    .map(({ from }) => {
      const isLight = text.startsWith('# +', from);
      const end = isLight
        ? comments.find(next => next.from > from && matches(JUPYTEXT_LIGHT_MARKER, next))?.from
        : cellMarkers.find(marker => marker > from);
      // The light format omits the end marker of a cell that has no blank line.
      const blankLine = isLight ? text.slice(from).search(/\n[ \t]*\r?\n/) : -1;
      const hasEndMarker = end !== undefined && !text.startsWith('# +', end);
      const to = !hasEndMarker && blankLine >= 0 ? from + blankLine : end;
      return { from, to: to ?? root.to };
    });
}
