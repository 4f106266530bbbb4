/** The texts of the static findings. Arguments are the user's own code or names. */
import type { IRefusalReason } from './types';

const MAX_QUOTED_LENGTH = 60;

/** The user's text on one line, between backticks. */
export function quote(code: string): string {
  const characters = [
    ...code
      .slice(0, 1000)
      .replace(/\\?\s*\n\s*/g, ' ')
      .replaceAll('`', "'")
  ];
  return `\`${characters.length > MAX_QUOTED_LENGTH ? `${characters.slice(0, MAX_QUOTED_LENGTH - 1).join('')}…` : characters.join('')}\``;
}

/** `toLocaleString` would first load locale data, which takes longer than checking a small file. */
function formatCount(count: number): string {
  return String(count).replace(/\B(?=(?:\d{3})+$)/g, ',');
}

function describeLoopCost(method: string, frame: string, iterationCount?: number): string {
  const count =
    iterationCount === undefined
      ? ''
      : ` (${formatCount(iterationCount)} iteration${iterationCount === 1 ? '' : 's'})`;
  return `Each \`${method}\` in this loop re-analyzes a deeper plan for ${quote(frame)}${count}.`;
}

/** Opens the message of a declined loop, to warn against batching it manually. */
function describeVerdict({ id }: IRefusalReason): string {
  switch (id as ReasonId) {
    case 'readsEarlierWrite':
      return 'Batching would change the result.';
    case 'oldSpark':
      return 'Batching is not supported on the target Spark version.';
    default:
      return 'Batching is not proven to preserve the result.';
  }
}

export const FINDING_MESSAGES = {
  loop: (method: string, frame: string, iterationCount?: number): string =>
    `${describeLoopCost(method, frame, iterationCount)} The rewrite batches the calls.`,
  declinedLoop: (
    reason: IRefusalReason,
    method: string,
    frame: string,
    iterationCount?: number
  ): string => `${describeVerdict(reason)} ${describeLoopCost(method, frame, iterationCount)}`,
  helperLoop: (reason: IRefusalReason, call: string, method: string, frame: string): string =>
    `${describeVerdict(reason)} A loop calls ${quote(call)}, so this \`${method}\` re-analyzes a deeper plan for ${quote(frame)} in each iteration.`,
  chain: (method: string, callCount: number, batchMethod: string, mergedCount: number): string =>
    `${FINDING_MESSAGES.declinedChain(method, callCount)} ` +
    `They can be merged into ${mergedCount === 1 ? `one \`${batchMethod}\` call` : `${mergedCount} calls`}.`,
  declinedChain: (method: string, callCount: number): string =>
    `Each of these ${callCount} \`${method}\` calls re-analyzes the plan.`,
  unused: (method: string): string =>
    `The result of \`${method}\` is unused. It returns a new DataFrame and modifies nothing in place.`
};

export const EXPLANATIONS = {
  independent: {
    columns:
      'No operation reads a column that an earlier one writes, so one call gives the same result.',
    rename: 'No rename depends on an earlier one, so one call gives the same result.',
    drop: 'Drops are independent of each other, so one call gives the same result.'
  },
  idempotent:
    'Each operation reads only its own column and is idempotent, so one call gives the same result.',
  columnBatch:
    '`ColumnBatch` finds what each operation reads at run time, and merges only the independent ones.',
  assumed: (assumption: string): string => `The result may differ unless ${assumption}.`,
  stages: (callCount: number): string =>
    `The operations are split into ${callCount} consecutive calls, which preserve their dependencies and the column order.`,
  guarded: (names: readonly string[]): string =>
    `Whether ${names.map(quote).join(' or ')} refers to a pending column is known only at run time. ` +
    'The check flushes the batch whenever it may.',
  folded: (name: string): string =>
    `Each iteration reads ${quote(name)} once, so the iterations fold into one expression.`,
  foldedInChunks: (name: string): string =>
    `${EXPLANATIONS.folded(name)} ` +
    'The check applies it before it is nested too deeply for Spark, or if another read may depend on it.'
};

export const CAVEAT_MESSAGES = {
  caseCollision: 'The rewritten code raises an error if two of the names differ only in case.',
  duplicateNames:
    'Before Spark 4, the rewritten code raises an error if the result has duplicate column names.'
};

export const CHOICE_MESSAGES = {
  helperLabel: 'Rewrite with `ColumnBatch`',
  helperAssumption: 'the `ColumnBatch` class may be added to your code',
  helperAvailable: 'The `ColumnBatch` helper can batch this loop and preserve the result.',
  helperUnavailable: (cause: string): string => `The helper form is unavailable: ${cause}.`,
  plainLabel: 'Rewrite in the plain form',
  plainAssumption: (sources: readonly string[]): string =>
    `${sources.map(quote).join(' and ')} ${sources.length > 1 ? 'use' : 'uses'} no column that an earlier operation of this loop writes`,
  assignLabel: 'Assign the result',
  assignAssumption: (frame: string): string => `you meant ${quote(frame)} to change`
};

/**
 * The cause of each refusal, then advice if there is any. Advice must hold for every kind of operation
 * that can get the reason, and must preserve the result or state the condition under which it does.
 */
const REASON_MESSAGES = {
  unseenReads: (source: string) =>
    `The source does not show which columns ${quote(source)} accesses, so it may depend on an earlier operation.`,
  readsEarlierWrite: (call: string, name: string) =>
    `${quote(call)} depends on ${quote(name)}, which an earlier operation changes. Keep the calls separate.`,
  uncheckable: (call: string, source: string) =>
    `In ${quote(call)}, ${quote(source)} may refer to a column that an earlier operation changes, and no short run-time check can detect that.`,
  reorders: (earlier: string, later: string) =>
    `${quote(earlier)} and ${quote(later)} may access the same column, and batching would reorder them. Keep them in this order.`,
  columnOrder: (name: string) =>
    `${quote(name)} must go into a second call, which may change the order of the new columns.`,
  generator: (expression: string) =>
    `${quote(expression)} is a generator and changes the rows that other operations see. Keep it in a separate call.`,
  nondeterministicWindow: (earlier: string, later: string) =>
    `${quote(earlier)} and ${quote(later)} may give different values in one call, because a window reorders the rows. Keep them in separate calls.`,
  inputFileWithUdf: (earlier: string, later: string) =>
    `In one call, ${quote(earlier)} and ${quote(later)} may report the wrong input file, because a UDF reads ahead. Keep them in separate calls.`,
  evaluatedBeforeFilter: (earlier: string, later: string) =>
    `In one call with ${quote(earlier)}, Spark evaluates ${quote(later)} on rows that a later filter removes, which can raise an error or take longer. Keep them in separate calls.`,
  windowOrder: (earlier: string, later: string) =>
    `One call may evaluate the window of ${quote(later)} before that of ${quote(earlier)}, which changes how ties are broken. Keep them in separate calls.`,
  severalBatches: () =>
    'The operations need several batches, and whether their column names overlap is known only at run time. One check cannot preserve their order.',
  caseSensitive: () =>
    'The program sets `spark.sql.caseSensitive`, and some column names may differ only in case. The analysis compares names case-insensitively.',
  setter: (frame: string) =>
    `Each assignment to ${quote(frame)} may run a setter. If only the final value matters, build the DataFrame in a local variable and assign it once.`,
  callerCatches: (frame: string) =>
    `If an operation raises, a caller that catches the error can observe the earlier ones in ${quote(frame)}. If no caller needs that partial result, build the DataFrame in a local variable and assign it once.`,
  callerSeesEffects: () =>
    'The loop has side effects, and a caller catches errors. A batched call would raise after all of the side effects, not at the operation that fails.',
  frameUsed: (code: string, frame: string) =>
    `${quote(code)} uses ${quote(frame)} inside the loop, and would not see pending operations. If it does not depend on the changes that the loop makes, use a variable that holds ${quote(frame)} from before the loop.`,
  frameChanged: (code: string, frame: string) =>
    `${quote(code)} modifies ${quote(frame)} and has no batched form, so the operations before it must be applied first.`,
  frameReached: (name: string, frame: string) =>
    `${quote(name)} may access ${quote(frame)} inside the loop, and would not see pending operations.`,
  checkpoints: (statement: string) =>
    `${quote(statement)} checkpoints inside the loop. If it only limits the depth of the plan, remove it so that the loop can be analyzed.`,
  errorsCaught: () =>
    'The loop runs under an error handler. If one operation fails, a batched call discards the others too.',
  leavesEarly: (statement: string, frame: string) =>
    `${quote(statement)} exits or suspends the loop, and other code could then read ${quote(frame)} without its pending operations.`,
  argumentOrder: (call: string) =>
    `${quote(call)} evaluates its arguments in the opposite order to a dict entry. If that order does not matter, pass them positionally.`,
  sessionChanged: (call: string) =>
    `${quote(call)} may change the Spark session, whose settings apply when each operation is analyzed. If it has the same effect before the loop, move it there.`,
  loopElse: () =>
    'The `else` block of the loop contains an operation, a `break` or a `continue`. If the loop body has no `break`, move the statements of that block after the loop.',
  classBody: () =>
    'The loop is in a class body, where the batch would become a class attribute. If the class needs only the final DataFrame, compute it in a function.',
  syntaxError: () => 'The loop has a syntax error. Fix that first.',
  magic: (line: string) =>
    `${quote(line)} may access the DataFrame by name inside the loop, and would not see pending operations.`,
  duplicateNames: (cause: string) =>
    `After ${cause}, the DataFrame may have duplicate column names, which the batched call rejects on the target Spark version. If you run Spark 4 or later, set the Spark version.`,
  oldSpark: (method: string, since: string, version: string) =>
    `\`${method}\` requires Spark ${since}, and the target is ${version}. If you run a later version, set the Spark version.`,
  inHelper: (call: string, method: string) =>
    `${quote(call)} is in a function that the loop calls. Inline the function, so that the loop calls \`${method}\` directly and can be analyzed.`,
  reduceHelper: (name: string) =>
    `Unsupported \`reduce\` form: ${quote(name)} is not a lambda. Convert it to a \`for\` loop and inline the function.`,
  reduceShape: () => 'Unsupported `reduce` form. Convert it to a `for` loop.',
  tooComplex: () => 'The code exceeds the size or nesting limits of the analysis.',
  changesBehaviour: (frame: string) =>
    `Assigning the result changes what the code does. If that is intended, assign it to ${quote(frame)}; otherwise delete the statement.`
};

export type ReasonId = keyof typeof REASON_MESSAGES;
export type ReasonArguments<Id extends ReasonId> = Parameters<(typeof REASON_MESSAGES)[Id]>;

export function createReason<Id extends ReasonId>(
  id: Id,
  ...args: ReasonArguments<Id>
): IRefusalReason {
  const format = REASON_MESSAGES[id] as (...args: ReasonArguments<Id>) => string;
  return { id, text: format(...args) };
}
