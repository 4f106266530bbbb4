/** Derives the columns at one call of a chain from those of a variable. */
import type { ColumnStep, INameArgument } from '../core';
import type { IColumnLookup } from './protocol';

type Witness = INameArgument['witnesses'][number];

/** Returns columns that the frame had at the call, perhaps not all, or null if none is known. */
export function deriveColumnsAtCall(
  { stepsToUndo, stepsToApply }: Witness,
  lookup: IColumnLookup
): readonly string[] | null {
  let columns: readonly string[] | null = lookup.columns;
  for (const step of stepsToUndo.toReversed()) {
    columns &&= undoStep(columns, step, lookup);
  }
  for (const step of stepsToApply) {
    columns &&= applyStep(columns, step);
  }
  return columns;
}

function applyStep(columns: readonly string[], step: ColumnStep): readonly string[] | null {
  switch (step.kind) {
    case 'add':
      return [...omitColumn(columns, step.name), step.name];
    case 'remove':
      return omitColumn(columns, step.name);
    case 'rename':
      return columns.map(column => (isSameName(column, step.name) ? step.newName : column));
    case 'select':
      return columns.filter(column => step.names.some(name => isSameName(name, column)));
    case 'addUnknown':
      return columns;
    case 'unknown':
      return null;
  }
}

function undoStep(
  columns: readonly string[],
  step: ColumnStep,
  { removed = [] }: IColumnLookup
): readonly string[] | null {
  const findRemoved = (name: string): string[] =>
    removed.filter(column => isSameName(column, name));
  switch (step.kind) {
    case 'add':
      return omitColumn(columns, step.name);
    case 'remove':
      return [...columns, ...findRemoved(step.name)];
    case 'rename': {
      const oldNames = findRemoved(step.name);
      return oldNames.length > 0 ? [...omitColumn(columns, step.newName), ...oldNames] : columns;
    }
    case 'select':
      return [...new Set([...applyStep(columns, step)!, ...removed])];
    case 'addUnknown':
    case 'unknown':
      return null;
  }
}

function omitColumn(columns: readonly string[], name: string): string[] {
  return columns.filter(column => !isSameName(column, name));
}

export function isSameName(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}
