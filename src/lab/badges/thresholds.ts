import type { ICellTiming } from '../../timing';
import type { ISettingValues } from '../settings';

/** `shortestSeconds` hides only successful runs that have no baseline from before a rewrite. */
export function shouldShowBadge(timing: ICellTiming, { shortestSeconds }: ISettingValues): boolean {
  return (
    timing.run?.outcome !== 'done' ||
    timing.beforeRewriteMs !== null ||
    (timing.durationMs ?? 0) >= shortestSeconds * 1000
  );
}

/** False for an edited cell, whose duration does not apply to its current source. */
export function isSlow(timing: ICellTiming, { slowSeconds }: ISettingValues): boolean {
  return (
    timing.durationMs !== null &&
    timing.cause !== 'edited' &&
    timing.durationMs >= slowSeconds * 1000
  );
}
