import { KERNEL_EPOCH, FakeNotebook, createErrorReply } from './fake-notebook';

let notebook: FakeNotebook;
beforeEach(() => {
  notebook = new FakeNotebook();
});

describe('a run', () => {
  test('is queued, running and then done, and its duration excludes the queue time', () => {
    expect(notebook.getTiming('a')).toBeNull();
    expect(notebook.send('a1').getTiming('a')).toMatchObject({ state: 'queued', durationMs: null });
    notebook.advanceClock(700).start('a1');
    expect(notebook.getTiming('a')).toMatchObject({ state: 'running', runningSinceAt: 700 });
    expect(notebook.log.isBusy).toBe(true);
    notebook.advanceClock(50).reply('a1');
    expect(notebook.getTiming('a')).toMatchObject({ state: 'done', durationMs: 50, queueMs: 700 });
    expect(notebook.log.isBusy).toBe(false);
  });

  test.each(['start reply idle', 'start idle reply', 'reply start idle'])(
    'finishes once, with the same result, for the message order %s',
    order => {
      const dates = { startDate: KERNEL_EPOCH + 2, endDate: KERNEL_EPOCH + 42 };
      const steps: Record<string, () => unknown> = {
        start: () => notebook.start('a1', KERNEL_EPOCH + 3),
        reply: () => notebook.reply('a1', dates),
        idle: () => notebook.idle('a1')
      };
      notebook.send('a1').advanceClock(900);
      order.split(' ').forEach(step => steps[step]());
      expect(notebook.finished).toMatchObject([{ outcome: 'done', durationMs: 40 }]);
    }
  );

  test.each([
    ['ValueError', 'failed'],
    ['KeyboardInterrupt', 'interrupted'],
    ['CancelledError', 'interrupted'],
    ['InterruptException', 'interrupted']
  ])('that raises %s is %s, with its time', (name, state) => {
    notebook.run('a1', 30, 'code', createErrorReply(name));
    expect(notebook.getTiming('a')).toMatchObject({ state, durationMs: 30 });
  });

  test.each([
    ['aborted', { status: 'aborted', startDate: KERNEL_EPOCH } as const],
    ['an error that never started', createErrorReply('')]
  ])('that is skipped as %s has no timing and clears the previous one', (_, reply) => {
    notebook.run('a1', 30).send('a2').reply('a2', reply).idle('a2');
    expect(notebook.getTiming('a')).toBeNull();
    expect(notebook.finished).toHaveLength(1);
  });

  test("falls back on the page's clock when the kernel gives no dates", () => {
    notebook
      .send('a1')
      .advanceClock(5)
      .start('a1', null)
      .advanceClock(30)
      .reply('a1', { endDate: null });
    expect(notebook.getTiming('a')).toMatchObject({ durationMs: 30, startDate: null });
  });

  test("has no negative duration if the kernel's clock goes backward", () => {
    notebook.run('a1', 30, 'code', { endDate: KERNEL_EPOCH - 5000 });
    expect(notebook.getTiming('a')?.durationMs).toBe(0);
  });

  test("counts from the kernel's start time if the start message is delayed", () => {
    notebook
      .run('a1', 10)
      .send('b1')
      .advanceClock(5000)
      .start('b1', KERNEL_EPOCH + 20);
    expect(notebook.getTiming('b')).toMatchObject({ runningSinceAt: 20, queueMs: 10 });
  });

  test("on xeus counts from the input, because the reply's `started` is its end", () => {
    notebook.run('a1', 2000, 'code', { startDate: KERNEL_EPOCH + 2000 });
    expect(notebook.getTiming('a')?.durationMs).toBe(2000);
  });

  test('that xeus skips does not wait for an idle status', () => {
    expect(notebook.send('a1').reply('a1', createErrorReply('')).getTiming('a')).toBeNull();
  });

  test.each([
    ["Command 'x' died with <Signals.SIGINT: 2>.", 'interrupted'],
    ["Command 'x' returned non-zero exit status 130.", 'interrupted'],
    ["Command 'x' returned non-zero exit status 1.", 'failed']
  ])('whose script reports %j is %s', (text, state) => {
    notebook.run('a1', 30, 'code', {
      status: 'error',
      error: { name: 'CalledProcessError', text }
    });
    expect(notebook.getTiming('a')?.state).toBe(state);
  });

  test.each([
    ['^C\r\n', 'interrupted'],
    ['Process is interrupted.\n', 'interrupted'],
    ['Press ^C\n', 'done']
  ])('that prints %j is %s, before or after its reply', (text, state) => {
    notebook.send('a1').start('a1').log.recordOutput('a1', 0, text);
    notebook.reply('a1').run('b1', 5).log.recordOutput('b1', 5, text);
    expect(['a', 'b'].map(cellId => notebook.getTiming(cellId)?.state)).toEqual([state, state]);
  });

  test.each([
    ['fails at once', 50, createErrorReply('Py4JError'), 'interrupted'],
    ['fails a minute later', 60_000, createErrorReply('Py4JError'), 'failed'],
    ['succeeds', 50, {}, 'done']
  ])("that %s after the user's interrupt is classified by both", (_, delayMs, reply, state) => {
    notebook.send('a1').start('a1').log.recordInterrupt(0);
    expect(notebook.advanceClock(delayMs).reply('a1', reply).getTiming('a')?.state).toBe(state);
  });

  test('that the server sends is timed from IOPub messages alone', () => {
    notebook.log.recordRequest('placeholder', 'a', 'code', 0, 'observed');
    notebook.log.renameRequest('placeholder', 'a1');
    notebook.advanceClock(7).start('a1').log.recordError('a1', { name: 'OSError', text: '' }, 7);
    notebook.advanceClock(40).idle('a1');
    expect(notebook.getTiming('a')).toMatchObject({ state: 'failed', durationMs: 40, queueMs: 7 });
  });

  test('from another client is ignored', () => {
    notebook.send('a1').start('other').reply('other');
    expect(notebook.getTiming('a')?.state).toBe('queued');
  });
});

describe('a cell', () => {
  test('that is run again while it runs shows each run in turn', () => {
    notebook.send('a1').start('a1').advanceClock(100).send('a2');
    expect(notebook.getTiming('a')).toMatchObject({ state: 'running', runningSinceAt: 0 });
    expect(notebook.advanceClock(100).reply('a1').getTiming('a')?.state).toBe('queued');
    notebook.start('a2').advanceClock(7).reply('a2');
    expect(notebook.getTiming('a')).toMatchObject({
      durationMs: 7,
      previousRuns: [{ durationMs: 200 }]
    });
  });

  test('is stale while its text differs from what ran', () => {
    notebook.run('a1', 30);
    expect(notebook.getTiming('a', 'other')).toMatchObject({ state: 'stale', cause: 'edited' });
    expect(notebook.getTiming('a')?.state).toBe('done');
  });

  test('keeps five runs, newest first', () => {
    [1, 2, 3, 4, 5, 6, 7].forEach(ms => notebook.run(`a${ms}`, ms));
    expect(notebook.getTiming('a')?.previousRuns.map(run => run.durationMs)).toEqual([6, 5, 4, 3]);
  });

  test('has no timing after its output is cleared', () => {
    notebook.run('a1', 30).log.clearCell('a');
    expect(notebook.getTiming('a')).toBeNull();
  });
});

describe('with one cell done, one running and one queued', () => {
  const getStates = () => ['a', 'b', 'c'].map(cellId => notebook.getTiming(cellId)?.state);
  beforeEach(() => notebook.run('a1', 30).send('b1').send('c1').start('b1'));

  test('a kernel exit ends every request, and a late reply is ignored', () => {
    notebook.log.recordKernelExit(530);
    notebook.reply('b1');
    expect(getStates()).toEqual(['stale', 'interrupted', undefined]);
    expect(notebook.getTiming('b')).toMatchObject({ durationMs: 500, runningSinceAt: null });
    expect(notebook.log.isBusy).toBe(false);
    expect(notebook.run('a2', 5).getTiming('a')?.state).toBe('done');
  });

  test('a queued cell can be kept for the next kernel', () => {
    notebook.log.recordKernelExit(null);
    notebook.start('c1').reply('c1');
    expect(getStates()).toEqual(['stale', 'interrupted', 'done']);
  });

  test('no timer counts while offline', () => {
    notebook.log.setOnline(false, notebook.now);
    expect(notebook.getTiming('b')).toMatchObject({ cause: 'offline', runningSinceAt: null });
    notebook.advanceClock(500).log.setOnline(true, notebook.now);
    expect(notebook.getTiming('b')).toMatchObject({ cause: null, runningSinceAt: 30 });
  });

  test("a later cell's reply shows that an earlier one's was lost", () => {
    notebook.start('c1').reply('c1');
    expect(notebook.getTiming('b')).toMatchObject({ state: 'stale', cause: 'missed' });
    expect(notebook.log.isBusy).toBe(false);
  });

  test('a stopped run and a lost run can be cleared', () => {
    notebook.start('c1').reply('c1').send('a2').start('a2').log.recordKernelExit(99);
    ['a', 'b'].forEach(cellId => notebook.log.clearCell(cellId));
    expect(getStates()).toEqual([undefined, undefined, 'stale']);
  });

  test('a run whose reply is lost is timed by its idle status', () => {
    notebook.advanceClock(80).idle('b1').start('c1').reply('c1');
    expect(notebook.getTiming('b')).toMatchObject({ state: 'done', durationMs: 80 });
  });

  test('an out-of-order reply is recorded', () => {
    notebook.start('c1').reply('c1').advanceClock(9).reply('b1');
    expect(notebook.getTiming('b')).toMatchObject({ state: 'done', durationMs: 9 });
  });

  test('a barrier reply ends only the requests sent before the barrier', () => {
    notebook.log.recordBarrierRequest('info');
    notebook.send('a2').log.recordBarrierReply('info');
    expect(getStates()).toEqual(['queued', 'stale', 'stale']);
  });
});

test('a barrier that overtakes requests queued for a new kernel ends none', () => {
  notebook.send('a1').log.recordBarrierRequest('info');
  notebook.log.recordBarrierReply('info');
  expect(notebook.getTiming('a')?.state).toBe('queued');
});
