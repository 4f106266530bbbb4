/** Finds the operations that Spark would evaluate on other rows, or in another order, once merged. */
import type { Trait } from '../pyspark/accesses';
import type { IEvaluation } from '../pyspark/evaluation';
import type { ITraceEvent } from './trace';

export type ConflictKind =
  | 'generator'
  | 'nondeterministicWindow'
  | 'inputFileWithUdf'
  | 'evaluatedBeforeFilter'
  | 'windowOrder';

export interface IOrderConflict {
  readonly kind: ConflictKind;
  readonly earlier: ITraceEvent;
  readonly later: ITraceEvent;
}

/** Why `later` must go into a call after the one that holds `earlier`, if it must. */
export function getMergeConflict(
  earlier: IEvaluation,
  later: IEvaluation
): ConflictKind | undefined {
  const spans = (left: Trait, right: Trait): boolean =>
    (earlier.traits.has(left) && later.traits.has(right)) ||
    (earlier.traits.has(right) && later.traits.has(left));
  if (earlier.traits.has('generator') || later.traits.has('generator')) {
    return 'generator';
  } else if (spans('window', 'nondeterministic')) {
    return 'nondeterministicWindow';
  } else if (spans('inputFile', 'udf')) {
    return 'inputFileWithUdf';
  }
  return isEvaluatedBeforeFilter(earlier, later)
    ? 'evaluatedBeforeFilter'
    : mayBreakTiesDifferently(earlier, later)
      ? 'windowOrder'
      : undefined;
}

/**
 * A call runs its Window operators in the order of the result's columns, which depends on the names
 * that the frame already has. Each operator sorts the rows, and so decides how the next breaks ties.
 */
function mayBreakTiesDifferently(earlier: IEvaluation, later: IEvaluation): boolean {
  return later.windows.some(window =>
    earlier.windows.some(
      other => other.key !== window.key && (other.isTieSensitive || window.isTieSensitive)
    )
  );
}

/** A downstream filter moves below `later` on its own, but not below a call that holds `earlier`. */
function isEvaluatedBeforeFilter(earlier: IEvaluation, later: IEvaluation): boolean {
  if (later.traits.has('nondeterministic')) {
    return false;
  } else if (later.windows.length === 0) {
    const blocksFilter = (['window', 'nondeterministic', 'expensive'] as const).some(trait =>
      earlier.traits.has(trait)
    );
    return blocksFilter && later.isFallible;
  }
  // A filter on a partition column passes its own window, and no other.
  return later.windows.some(
    window =>
      window.hasFallibleInput &&
      earlier.windows.some(other => other.partitionKey !== window.partitionKey)
  );
}

/** The operations so far, each in the stage (consecutive call) that it was added with. */
export class EvaluationOrder {
  /** One operation stands for all of its stage that have the same properties. */
  private readonly operations = new Map<string, { operation: ITraceEvent; stage: number }>();

  add(operation: ITraceEvent, stage: number): void {
    const { traits, windows } = operation.evaluation;
    const key = JSON.stringify([stage, [...traits], windows]);
    this.operations.set(key, { operation, stage });
  }

  findConflict(later: ITraceEvent, laterStage: number): IOrderConflict | undefined {
    for (const { operation: earlier, stage } of this.operations.values()) {
      const kind =
        stage >= laterStage ? getMergeConflict(earlier.evaluation, later.evaluation) : undefined;
      if (kind) {
        return { kind, earlier, later };
      }
    }
    return undefined;
  }
}

export function findOrderConflict(
  events: readonly ITraceEvent[],
  getStage: (operation: ITraceEvent) => number
): IOrderConflict | undefined {
  const order = new EvaluationOrder();
  for (const operation of events.filter(event => event.site)) {
    const conflict = order.findConflict(operation, getStage(operation));
    if (conflict) {
      return conflict;
    }
    order.add(operation, getStage(operation));
  }
  return undefined;
}
