/** Decides what Undo Rewrite All restores. It never overwrites or breaks a later edit. */
import { applyEdits } from '../../core';
import type { ICellSource, ICellText } from '../documents/types';
import type { IDocumentEdit } from '../findings';
import { getLineNumber } from '../text';
import { computeLineEdits } from './line-edits';

/** In a file, a later edit within this many lines of a rewrite may be a part of the same loop. */
const CONFLICT_LINE_COUNT = 3;

export interface IUndoPlan {
  readonly restored: readonly ICellText[];
  /** The added cells with `ColumnBatch` that nothing uses any more. */
  readonly removedIds: readonly string[];
  /** The rewritten cells that stay as they are. */
  readonly keptIds: readonly string[];
}

export function planUndo(
  { changed, added, removedIds }: Pick<IDocumentEdit, 'changed' | 'added' | 'removedIds'>,
  source: Pick<ICellSource, 'kind' | 'getCells' | 'isEditable'>
): IUndoPlan {
  const texts = new Map(source.getCells().map(({ id, text }) => [id, normalize(text)]));
  const pending = changed
    .map(({ id, ...cell }) => ({
      id,
      before: normalize(cell.previousText),
      after: normalize(cell.text)
    }))
    .filter(({ id, before }) => texts.has(id) && texts.get(id) !== before);
  const restored = new Map<string, string>();
  for (const { id, before, after } of pending.filter(({ id }) => source.isEditable(id))) {
    const current = texts.get(id)!;
    const text =
      current === after ? before : source.kind === 'file' ? revert(before, after, current) : null;
    if (text !== null) {
      restored.set(id, text);
    }
  }

  const isUsedElsewhere = (name: string, cellId: string): boolean =>
    texts
      .entries()
      .some(([id, text]) => id !== cellId && listWords(restored.get(id) ?? text).has(name));
  // A cell keeps its rewrite if a cell that is not restored needs an import which that rewrite added.
  for (let count = -1; count !== restored.size;) {
    count = restored.size;
    for (const { id, before, after } of pending) {
      const addedNames = listImportedNames(after).difference(listWords(before));
      if (addedNames.values().some(name => isUsedElsewhere(name, id))) {
        restored.delete(id);
      }
    }
  }
  // A cell that was moved up, and not added, is the notebook's only copy of the class.
  const unusedCells = (removedIds.length > 0 ? [] : added).filter(
    ({ id, text }) =>
      texts.get(id) === normalize(text) &&
      source.isEditable(id) &&
      !isUsedElsewhere('ColumnBatch', id)
  );
  return {
    restored: Array.from(restored, ([id, text]) => ({ id, text })),
    removedIds: unusedCells.map(({ id }) => id),
    keptIds: pending.map(({ id }) => id).filter(id => !restored.has(id))
  };
}

/** Reverts the change from `before` to `after` in `current`. Null if a later edit conflicts with it. */
function revert(before: string, after: string, current: string): string | null {
  const [reversals, laterEdits] = [before, current].map(text =>
    computeLineEdits(`${after}\n`, `${text}\n`)
  );
  const [reversedLines, editedLines] = [reversals, laterEdits].map(edits =>
    edits.map(({ from, to }) => [from, to].map(offset => getLineNumber(`${after}\n`, offset)))
  );
  const isNearRewrite = editedLines.some(([first, end]) =>
    reversedLines.some(
      ([otherFirst, otherEnd]) => Math.max(first - otherEnd, otherFirst - end) < CONFLICT_LINE_COUNT
    )
  );
  const definedNames = listDefinedNames(after).difference(listWords(before));
  const usesDefinition = laterEdits.some(
    ({ text }) => !listWords(text).isDisjointFrom(definedNames)
  );
  const edits = [...reversals, ...laterEdits].sort((a, b) => a.from - b.from);
  return isNearRewrite || usesDefinition ? null : applyEdits(`${after}\n`, edits).slice(0, -1);
}

function listImportedNames(text: string): Set<string> {
  const imports = text.matchAll(/\bimport\s+(\([^)]*\)|.*)/g);
  return new Set(imports.flatMap(([, names]) => listWords(names)).filter(name => name !== 'as'));
}

/** Returns the names that `text` imports, assigns or defines as a class. */
function listDefinedNames(text: string): Set<string> {
  const definitions = text.matchAll(/^class (\w+)|^[ \t]*(\w+)(?::.*?)? = /gm);
  return new Set(definitions.map(match => match[1] ?? match[2])).union(listImportedNames(text));
}

function listWords(text: string): Set<string> {
  return new Set(text.match(/\w+/g));
}

function normalize(text: string): string {
  return text.replaceAll('\r\n', '\n');
}
