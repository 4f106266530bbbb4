import { RunLog, type ICellTiming, type IReply, type IRun } from '..';

/** Far from the page's clock, which starts at 0, to simulate clock skew. */
export const KERNEL_EPOCH = Date.UTC(2024, 0, 1);

/** Sends kernel messages to a run log. A request id starts with its cell id: `a1`, `a2`. */
export class FakeNotebook {
  now = 0;
  pageEpoch = 0;
  readonly finished: IRun[] = [];
  readonly log = new RunLog({
    onChanged: () => undefined,
    onFinished: (_, run) => this.finished.push(run)
  });

  get date(): number {
    return KERNEL_EPOCH + this.pageEpoch + this.now;
  }

  advanceClock(ms: number): this {
    this.now += ms;
    return this;
  }

  send(id: string, source = 'code'): this {
    this.log.recordRequest(id, id[0], source, this.now);
    return this;
  }

  start(id: string, date: number | null = this.date): this {
    this.log.recordStart(id, date, this.now);
    return this;
  }

  reply(id: string, reply: Partial<IReply> = {}): this {
    const defaults = { status: 'ok', error: null, startDate: null, endDate: this.date } as const;
    this.log.recordReply(id, { ...defaults, ...reply }, this.now);
    return this;
  }

  idle(id: string): this {
    this.log.recordIdle(id, this.date, this.now);
    return this;
  }

  /** Returns the notebook after a page load `absenceMs` later. The kernel's clock continues. */
  reload(absenceMs: number, cellIds = ['a', 'b', 'c']): FakeNotebook {
    const stored = JSON.parse(
      JSON.stringify(this.log.serialize(cellIds, this.now, this.pageEpoch))
    );
    const next = new FakeNotebook();
    next.pageEpoch = this.pageEpoch + this.now + absenceMs;
    next.log.restore(stored, next.now, next.pageEpoch);
    return next;
  }

  run(id: string, ms: number, source = 'code', reply: Partial<IReply> = {}): this {
    return this.send(id, source).start(id).advanceClock(ms).reply(id, reply);
  }

  getTiming(cellId: string, source = 'code'): ICellTiming | null {
    return this.log.getTiming(cellId, source);
  }
}

export function createErrorReply(name: string): Partial<IReply> {
  return { status: 'error', error: { name, text: '' } };
}
