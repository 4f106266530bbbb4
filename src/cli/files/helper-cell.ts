import type { IRange } from '../../core';

/**
 * Returns the JSON of a collapsed code cell with `source`, and a separator, formatted for insertion
 * before the cell at `next`. `ids` are the ids in use, if the notebook's format has ids.
 */
export function serializeHelperCell(
  json: string,
  next: IRange,
  source: string,
  ids: Set<unknown> | undefined
): string {
  let id = 'column-batch';
  for (let suffix = 2; ids?.has(id); suffix++) {
    id = `column-batch-${suffix}`;
  }
  ids?.add(id);
  const cell = {
    cell_type: 'code',
    execution_count: null,
    ...(ids && { id }),
    metadata: { jupyter: { source_hidden: true } },
    outputs: [],
    source: source.split(/(?<=\n)/)
  };
  const [outer] = /\s*$/.exec(json.slice(Math.max(0, next.from - 100), next.from))!;
  const [inner] = /^\s*/.exec(json.slice(next.from + 1, next.to))!;
  const indent = outer.includes('\n') ? inner.slice(outer.length) : '';
  return `${JSON.stringify(cell, null, indent).replaceAll('\n', outer)},${outer}`;
}
