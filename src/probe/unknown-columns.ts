/** Finds renames and drops of columns that never existed in the frame. */
import { distance } from 'fastest-levenshtein';

import type { INameArgument } from '../core';
import { deriveColumnsAtCall, isSameName } from './column-replay';
import { describeUnknownColumn, createUnknownColumnReason, describeSuggestion } from './messages';
import type { IProbeReport } from './protocol';
import type { ICellRun, IKernelFinding } from './types';

/** A dropped name that is further from every column is taken to be an optional column. */
const MAX_DROP_EDIT_COUNT = 2;

export class UnknownColumnDetector {
  /**
   * The (cell id, column name) pairs that have resolved before. A checkpoint truncates the plan,
   * after which a rerun of the cell would be a false positive.
   */
  private readonly _resolvedKeys = new Set<string>();

  /** `isUnchanged` tells whether a variable was not reassigned between `run` and the probe. */
  detect(
    run: ICellRun,
    report: IProbeReport,
    isUnchanged: (variable: string) => boolean
  ): IKernelFinding[] {
    const isDone = run.result?.outcome === 'done';
    // A rename that had no effect explains why its new name is missing too.
    const missingNewNames: string[] = [];
    return run.outline.nameArguments.flatMap(argument => {
      const { name, newName } = argument;
      const witnesses = argument.witnesses.filter(
        ({ variable, holdsOnFailure }) =>
          (isDone || holdsOnFailure) &&
          isUnchanged(variable) &&
          report.frames[variable]?.columnLookup
      );
      const lookups = witnesses.map(({ variable }) => report.frames[variable].columnLookup!);
      const key = JSON.stringify([run.cellId, name]);
      if (lookups[0]?.existed[name] === true) {
        this._resolvedKeys.add(key);
      }
      if (lookups[0]?.existed[name] !== false || this._resolvedKeys.has(key)) {
        return [];
      }
      // A failed cell may have stopped before the steps that follow the call.
      const columns =
        witnesses
          .map((witness, index) =>
            deriveColumnsAtCall(isDone ? witness : { ...witness, stepsToUndo: [] }, lookups[index])
          )
          .find(derived => derived?.length) ?? null;
      // A rename may change only the case, so the new name must match exactly.
      const isRenamed = newName !== null && (columns ?? lookups[0].columns).includes(newName);
      if (isRenamed || missingNewNames.some(missing => isSameName(missing, name))) {
        return [];
      }
      if (newName !== null) {
        missingNewNames.push(newName);
      }
      return createFinding(argument, columns, run.source) ?? [];
    });
  }
}

/** A drop is often deliberate, so it gets only a hint, only for a likely typo, and never an edit. */
function createFinding(
  argument: INameArgument,
  columns: readonly string[] | null,
  source: string
): IKernelFinding | null {
  const { name, method, range } = argument;
  const isDrop = method === 'drop';
  const nearest = findNearestName(name, columns ?? [], isDrop ? MAX_DROP_EDIT_COUNT : Infinity);
  if (isDrop && nearest === null) {
    return null;
  }
  const quote = source[range.to - 1];
  return {
    rule: 'unknown-column',
    severity: isDrop ? 'hint' : 'warning',
    range,
    message: describeUnknownColumn(argument, nearest),
    rewrite: null,
    reason: createUnknownColumnReason(method, columns),
    choices:
      nearest === null || isDrop
        ? []
        : [
            {
              ...describeSuggestion(nearest),
              edits: [{ ...range, text: formatStringLiteral(nearest, quote) }]
            }
          ]
  };
}

/** Returns the column at the smallest edit distance, if that is at most half the longer name. */
function findNearestName(
  name: string,
  columns: readonly string[],
  maxEditCount: number
): string | null {
  const candidates = columns
    .filter(column => !isSibling(name, column))
    .map(column => ({ column, edits: distance(name.toLowerCase(), column.toLowerCase()) }))
    .filter(
      ({ column, edits }) =>
        edits <= Math.min(maxEditCount, Math.max(name.length, column.length) / 2)
    );
  return candidates.sort((a, b) => a.edits - b.edits)[0]?.column ?? null;
}

/** Whether two names differ only in an index, as `address1` and `address2`, or `x_a` and `x_b`. */
function isSibling(a: string, b: string): boolean {
  const INDEX_PATTERN = /\d+|(?<!\p{L})\p{L}(?!\p{L})/gu;
  const [left, right] = [a, b].map(name => ({
    stem: name
      .toLowerCase()
      .replace(INDEX_PATTERN, '')
      .replace(/[\s_-]/g, ''),
    indices: name.toLowerCase().match(INDEX_PATTERN)?.join()
  }));
  return left.stem === right.stem && left.indices !== right.indices;
}

/** Every JSON escape sequence is also valid in Python. */
function formatStringLiteral(text: string, quote: string): string {
  const doubleQuoted = JSON.stringify(text);
  return quote === "'" && !text.includes("'") ? `'${doubleQuoted.slice(1, -1)}'` : doubleQuoted;
}
