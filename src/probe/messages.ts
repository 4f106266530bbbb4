/** The user-visible text of the probe's findings and notes. */
import type { IChoice, INameArgument, IRefusalReason } from '../core';
import { DEEP_PLAN_THRESHOLD } from './plans';
import type { ILoopLocation } from './protocol';
import type { IKernelNote } from './types';

export type Symptom = 'slow' | 'overflow' | 'nesting';

const SYMPTOM_PREFIXES: Record<Symptom, string> = {
  slow: 'Spark must analyze',
  overflow: 'The stack overflow was probably caused by',
  nesting: "Spark Connect's nesting limit was probably exceeded by"
};

const MAX_LISTED_COLUMNS = 8;

function formatProjectionCount(count: number): string {
  return `${count} stacked projection${count === 1 ? '' : 's'}`;
}

const COST_SENTENCE = 'Spark analyzes all of them whenever the frame is used.';

export function describeDepthIncrease(variable: string, addedCount: number, depth: number): string {
  const total = addedCount < DEEP_PLAN_THRESHOLD ? `, and now has ${depth}` : '';
  return `\`${variable}\` gained ${formatProjectionCount(addedCount)} in this cell${total}. ${COST_SENTENCE}`;
}

export function describeTemporaryFrames(createdCount: number): string {
  return `This cell created ${createdCount} DataFrames, and calls code that stacks projections in a loop. ${COST_SENTENCE}`;
}

/** For a frame whose depth before the cell is not known. */
export function describeTotalDepth(variable: string, depth: number): string {
  return `\`${variable}\` has ${formatProjectionCount(depth)} after this cell. ${COST_SENTENCE}`;
}

export function formatLoopLocation({ path, line, function: name }: ILoopLocation): string {
  return path === null ? name : `${path}:${line}`;
}

export function createDeepPlanReason(loops: readonly ILoopLocation[]): IRefusalReason {
  const sentences = loops.map(
    loop =>
      `\`${loop.function}\` calls \`${loop.callee}\` in a loop` +
      (loop.path === null ? ', in this notebook.' : `, at \`${formatLoopLocation(loop)}\`.`)
  );
  return {
    id: 'detectedAtRuntime',
    text:
      sentences.length > 0
        ? `${sentences.join(' ')} Replace the loop with one call, such as \`withColumns\`.`
        : 'Each `withColumn`, rename, `drop` or `select` adds one. Replace a loop or a long chain ' +
          'of them with one call, such as `withColumns`.'
  };
}

type NoteText = Omit<IKernelNote, 'cellId'>;

export function describeDepthChange(
  variable: string,
  before: number,
  after: number,
  depth: number
): NoteText {
  const residualNotice =
    depth - after >= DEEP_PLAN_THRESHOLD
      ? ` Its plan is still ${depth} deep: to reset it, rerun the cell that creates it.`
      : '';
  return {
    label: `depth ${before} → ${after}`,
    text: `\`${variable}\` now gains ${formatProjectionCount(after)} in this cell, down from ${before}.${residualNotice}`
  };
}

export function describePlanOrigin(
  symptom: Symptom,
  variable: string,
  depth: number,
  projectionCount: number,
  isSameCell: boolean
): NoteText {
  const portion = projectionCount === depth ? 'them' : `${projectionCount} of them`;
  return {
    label: isSameCell ? 'Deep plan' : 'Deep plan: go to its cell',
    text:
      `${SYMPTOM_PREFIXES[symptom]} the ${formatProjectionCount(depth)} of \`${variable}\`. ` +
      (isSameCell ? `This cell built ${portion}.` : `Go to the cell that built ${portion}.`)
  };
}

export function describeUnknownColumn(
  { name, method }: INameArgument,
  nearest: string | null
): string {
  const suggestion = nearest === null ? '' : ` Did you mean \`${nearest}\`?`;
  return `The frame has no column \`${name}\`, so Spark ignores this ${method}.${suggestion}`;
}

/** `columns` are those at the call, or null if they are unknown. */
export function createUnknownColumnReason(
  method: INameArgument['method'],
  columns: readonly string[] | null
): IRefusalReason {
  const listed = columns?.slice(0, MAX_LISTED_COLUMNS).map(column => `\`${column}\``) ?? [];
  const omittedCount = (columns?.length ?? 0) - listed.length;
  const cause =
    method === 'drop'
      ? 'The column may be optional, and another name would drop existing data.'
      : 'The intended column cannot be inferred.';
  const listing = `${listed.join(', ')}${omittedCount > 0 ? ` and ${omittedCount} more` : ''}`;
  return {
    id: 'ambiguousColumn',
    text: listed.length > 0 ? `${cause} The columns here include ${listing}.` : cause
  };
}

export function describeSuggestion(nearest: string): Pick<IChoice, 'label' | 'assumption'> {
  return {
    label: `Change to ${JSON.stringify(nearest)}`,
    assumption: `You meant \`${nearest}\`.`
  };
}
