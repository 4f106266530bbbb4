/** The client of `harness/`, a Python process that holds one Spark session. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { ISignature } from '../src/core/pyspark/signatures';

export interface IEngine {
  readonly python: string;
  readonly flags: readonly string[];
  /** A case that targets a later major version is skipped on this engine. */
  readonly major: number;
  /** Each engine gets generated programs of its own. */
  readonly firstSeed: number;
}

/** The value of a program's `inputs` variable: values that its source does not show. */
export type Inputs = Readonly<Record<string, unknown>>;

export interface IRun {
  readonly frames: Record<string, { schema: string[]; rows: string[] }>;
  readonly printed: string;
  /** How many `with*`, `drop` and `select` calls the cells made. */
  readonly projections: number;
  readonly error: string | null;
  /** The lowercase form of each name that the cells wrote in two spellings. */
  readonly caseVariants: readonly string[];
  /** Before Spark 4: whether a rename received or produced duplicate column names. */
  readonly renamesDuplicates: boolean;
}

type Signatures = Record<string, ISignature | undefined>;

export class Spark {
  private readonly process;
  private readonly closed;
  private readonly responses;
  private log = '';

  constructor({ python, flags }: IEngine) {
    this.process = spawn(python, ['-m', 'harness', ...flags], { cwd: __dirname });
    this.closed = once(this.process, 'close');
    this.process.stderr.on('data', text => (this.log = (this.log + text).slice(-4000)));
    this.responses = createInterface(this.process.stdout)[Symbol.asyncIterator]();
  }

  getVersion(): Promise<string> {
    return this.sendRequest('version');
  }

  /** Runs the cells and, unless they raise, all but the first again. */
  async run(cells: readonly string[], inputs: Inputs): Promise<IRun[]> {
    const runs = await this.sendRequest<IRun[]>('run', cells, inputs);
    // On a busy machine PySpark occasionally loses the socket on which it collects rows.
    const hasSocketError = runs.some(({ error }) => error?.includes('CANNOT_OPEN_SOCKET'));
    return hasSocketError ? this.sendRequest('run', cells, inputs) : runs;
  }

  findSignatureMismatches(functions: Signatures, columnMethods: Signatures): Promise<string[]> {
    return this.sendRequest('tableFaults', functions, columnMethods);
  }

  async stop(): Promise<void> {
    this.process.stdin.end();
    await this.closed;
  }

  private async sendRequest<T>(...request: unknown[]): Promise<T> {
    this.process.stdin.write(`${JSON.stringify(request)}\n`);
    const { done, value } = await this.responses.next();
    if (done) {
      throw new Error(`Spark's process ended:\n${this.log}`);
    }
    return JSON.parse(value);
  }
}
