import { isStoredRuns, matchStoredCells } from '..';
import { FakeNotebook, createErrorReply } from './fake-notebook';

let notebook: FakeNotebook;
beforeEach(() => {
  notebook = new FakeNotebook();
});

test('finished runs survive a reload, and belong to the text that ran', () => {
  notebook.run('a1', 10).run('a2', 30).run('b1', 5, 'code', createErrorReply('OSError'));
  notebook.run('c1', 1).log.clearCell('c');
  const next = notebook.reload(86_400_000);
  expect(next.getTiming('a')).toEqual(notebook.getTiming('a'));
  expect(next.getTiming('a', 'edited')).toMatchObject({ state: 'stale', cause: 'edited' });
  expect(next.getTiming('b')).toMatchObject({ state: 'failed', run: { errorName: 'OSError' } });
  expect(next.getTiming('c')).toBeNull();
});

test('neither the source nor an error message is stored', () => {
  notebook.run('a1', 5, 'password', { status: 'error', error: { name: 'E', text: 'password' } });
  notebook.send('b1', 'password');
  expect(JSON.stringify(notebook.log.serialize(['a', 'b'], 5, 0))).not.toContain('password');
});

describe('after a reload with one cell running and two queued', () => {
  const getStates = () => ['a', 'b', 'c'].map(cellId => notebook.getTiming(cellId)?.state);
  const reload = (absenceMs: number) => {
    notebook = notebook
      .send('a1')
      .send('b1')
      .send('c1')
      .start('a1')
      .advanceClock(5000)
      .reload(absenceMs);
  };

  test('the timer resumes from the true start, and each cell gets its duration', () => {
    reload(2000);
    expect(notebook.getTiming('a')).toMatchObject({ runningSinceAt: -7000, cause: null });
    notebook.advanceClock(1000).idle('a1').start('b1');
    notebook.log.recordError('b1', { name: 'OSError', text: '' }, notebook.now);
    notebook.advanceClock(20).idle('b1').log.recordBusy('c1');
    notebook.idle('c1');
    expect(getStates()).toEqual(['done', 'failed', undefined]);
    expect(notebook.finished.map(run => run.durationMs)).toEqual([8000, 20]);
  });

  test('a run that ended meanwhile has only a lower bound, also after another reload', () => {
    reload(3_600_000);
    notebook.log.recordBarrierRequest('info');
    notebook.log.recordBarrierReply('info');
    const expected = { cause: 'missed', durationMs: 5000, run: { isLowerBound: true } };
    expect(notebook.getTiming('a')).toMatchObject(expected);
    expect(notebook.reload(10).getTiming('a')).toMatchObject(expected);
    expect(notebook.getTiming('b')).toMatchObject({ cause: 'missed', durationMs: null });
  });

  test('output reveals which cell the kernel has reached', () => {
    reload(3_600_000);
    expect(notebook.getTiming('a')?.cause).toBe('unconfirmed');
    notebook.log.recordOutput('b1', 0, 'progress');
    expect(getStates()).toEqual(['stale', 'running', 'queued']);
    expect(notebook.getTiming('b')?.runningSinceAt).toBeNull();
    expect(notebook.idle('b1').getTiming('b')).toMatchObject({ state: 'done', durationMs: null });
  });

  test('no run is said to be killed by a restart that was not observed', () => {
    reload(2000);
    notebook.log.recordKernelExit(null);
    expect(notebook.getTiming('a')?.run?.outcome).toBe('unknown');
    expect(notebook.log.isBusy).toBe(false);
  });
});

test('cells without stable ids are matched by hash, unless that is ambiguous', () => {
  notebook.run('a1', 1, 'kept').run('b1', 2, 'unique').run('c1', 3, 'twice');
  const stored = notebook.log.serialize(['a', 'b', 'c'], 6, 0);
  const sources = { a: 'edited', copy: 'kept', x: 'unique', y: 'twice', z: 'twice' };
  expect(matchStoredCells(stored, new Map(Object.entries(sources))).cells).toEqual({
    a: stored.cells.a,
    x: stored.cells.b
  });
});

test('a corrupt value is rejected', () => {
  const stored = notebook.run('a1', 1).send('b1').log.serialize(['a', 'b'], 1, 0);
  const withRun = (run: unknown) => ({ ...stored, cells: { a: { runs: [run] } } });
  expect(isStoredRuns(stored)).toBe(true);
  expect(
    [
      null,
      'text',
      { cells: null, requests: [] },
      { ...stored, requests: [{}] },
      withRun(null),
      withRun({ ...stored.cells.a.runs[0], startDate: 1e99 })
    ].filter(isStoredRuns)
  ).toEqual([]);
});
