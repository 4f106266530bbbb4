import { appendFileSync } from 'node:fs';

interface ISeries {
  readonly label: string;
  /** One value for each repeat, without the warm-up. */
  readonly samples: readonly number[];
}

/** A table row in docs/benchmarks.md. The runner computes the median, the range and the result. */
export interface IRow {
  readonly label: string;
  readonly unit: string;
  readonly samples: readonly number[];
  /** The series that `samples` is compared with. */
  readonly baseline?: ISeries;
  /** A limit on the median, or on its ratio to the baseline's. Optional for informational rows. */
  readonly target?: { readonly atMost: number } | { readonly ratioAtMost: number };
}

/** Passes `row` to `npm run bench`, or prints it when Playwright was started directly. */
export function recordRow(row: IRow): void {
  appendFileSync(process.env.WITHCOLUMNS_BENCH_ROWS ?? '/dev/stdout', JSON.stringify(row) + '\n');
}
