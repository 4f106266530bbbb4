import prettyMs from 'pretty-ms';

/** Formats `ms` in at most seven characters, to fit under a cell's prompt. */
export function formatDuration(ms: number): string {
  if (ms < 1) {
    return '<1 ms';
  }
  return ms < 99.5 ? `${Math.round(ms)} ms` : formatElapsed(ms);
}

/** Like `formatDuration`, without milliseconds, which would flicker in a live timer. */
export function formatElapsed(ms: number): string {
  return ms < 59_950
    ? `${(ms / 1000).toFixed(1)} s`
    : prettyMs(Math.round(ms / 1000) * 1000, { unitCount: 2 });
}
