import { parseDate, readRecordedRun } from '..';
import { FakeNotebook } from './fake-notebook';

const NBCLIENT = {
  'iopub.status.busy': '2023-05-06T12:00:00.000100Z',
  'iopub.execute_input': '2023-05-06T12:00:00.010200Z',
  'iopub.status.idle': '2023-05-06T12:00:02.600000Z',
  'shell.execute_reply': '2023-05-06T12:00:02.510300Z'
};
const JUPYTERLAB = { ...NBCLIENT, 'shell.execute_reply.started': '2023-05-06T14:00:00.005+02:00' };

test.each([
  ["nbclient's", NBCLIENT, 2500],
  ["JupyterLab's", JUPYTERLAB, 2505]
])('%s timestamps give the duration', (_, timestamps, durationMs) => {
  expect(readRecordedRun(timestamps, '', null)).toMatchObject({ outcome: 'done', durationMs });
});

test('an error output makes the run a failure', () => {
  expect(readRecordedRun(NBCLIENT, '', { name: 'OSError', text: '' })?.outcome).toBe('failed');
});

test.each([
  ['a skipped cell', { ...JUPYTERLAB, 'iopub.execute_input': undefined }],
  ['a cell saved while it ran', { ...NBCLIENT, 'shell.execute_reply': undefined }],
  ['an end before the start', { ...NBCLIENT, 'shell.execute_reply': '2020-01-01T00:00:00Z' }],
  ['invalid timestamps', { 'iopub.execute_input': '1', 'shell.execute_reply': '3' }],
  ['text', 'fast'],
  ['null', null]
])('%s gives no run', (_, timestamps) => {
  expect(readRecordedRun(timestamps, '', null)).toBeNull();
});

test('a recorded run never replaces a live one', () => {
  const notebook = new FakeNotebook();
  const run = readRecordedRun(NBCLIENT, 'code', null)!;
  notebook.send('a1').log.importRun('a', run);
  notebook.start('a1').advanceClock(7).reply('a1').log.importRun('a', run);
  expect(notebook.getTiming('a')).toMatchObject({ durationMs: 7, previousRuns: [] });
});

test('a recorded run is stale, because the text that ran is unknown, and a copy has none', () => {
  const notebook = new FakeNotebook();
  ['a', 'b'].forEach(cellId =>
    notebook.log.importRun(cellId, readRecordedRun(NBCLIENT, 'code', null)!)
  );
  expect(notebook.getTiming('a')).toMatchObject({
    state: 'stale',
    cause: 'recorded',
    durationMs: 2500
  });
  expect(notebook.getTiming('b')).toBeNull();
  expect(notebook.reload(0).getTiming('a')).toBeNull();
});

test.each([
  ['123456', 123],
  ['23456', 23],
  ['3456', 3],
  ['456', 456]
])('the fraction .%s of a timestamp is %d ms', (fraction, ms) => {
  expect(parseDate(`2024-01-01T00:00:00.${fraction}Z`)! % 1000).toBe(ms);
});
