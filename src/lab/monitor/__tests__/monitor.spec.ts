import type { ISessionContext } from '@jupyterlab/apputils';
import { Signal } from '@lumino/signaling';

import { KernelMonitor, type ProcessChange } from '../monitor';

class FakeKernel {
  readonly clientId = 'client';
  readonly anyMessage = new Signal<this, unknown>(this);
  readonly statusChanged = new Signal<this, string>(this);
  readonly connectionStatusChanged = new Signal<this, string>(this);

  receive(type: string, processId: string, clientId = this.clientId): void {
    const header = { msg_type: type, session: processId };
    this.anyMessage.emit({
      direction: 'recv',
      msg: { header, parent_header: { session: clientId } }
    });
  }
}

class FakeSessionContext {
  readonly kernelChanged = new Signal<this, void>(this);
  readonly disposed = new Signal<this, void>(this);
  session: { kernel: FakeKernel } | null = null;

  setKernel(kernel: FakeKernel): void {
    this.session = { kernel };
    this.kernelChanged.emit();
  }
}

let context: FakeSessionContext;
let kernel: FakeKernel;
let monitor: KernelMonitor;
let changes: ProcessChange[];

beforeEach(() => {
  [context, kernel, changes] = [new FakeSessionContext(), new FakeKernel(), []];
  monitor = new KernelMonitor(context as unknown as ISessionContext);
  monitor.processChanged.connect((_, change) => changes.push(change));
  context.setKernel(kernel);
  kernel.receive('kernel_info_reply', 'first');
});

test('a local restart is reported once, despite late messages from the old process', () => {
  kernel.statusChanged.emit('restarting');
  kernel.receive('execute_reply', 'first');
  kernel.receive('shutdown_reply', 'first');
  kernel.receive('kernel_info_reply', 'second');
  expect(changes).toEqual(['attached', 'ended']);
});

test('each restart by another client is reported', () => {
  kernel.receive('shutdown_reply', 'first');
  kernel.receive('execute_reply', 'second');
  kernel.receive('shutdown_reply', 'second');
  expect(changes).toEqual(['attached', 'ended', 'ended']);
});

test.each(['kernel_info_reply', 'execute_input', 'execute_reply'])(
  'an unobserved restart is reported before the %s that reveals it',
  type => {
    const changeCounts: number[] = [];
    monitor.anyMessage.connect(() => changeCounts.push(changes.length));
    kernel.receive(type, 'second');
    kernel.receive('execute_reply', 'second');
    expect(changes).toEqual(['attached', 'replaced']);
    expect(changeCounts).toEqual([2, 2]);
  }
);

test("a message that echoes another client's session id is not a restart", () => {
  kernel.receive('execute_input', 'console', 'console');
  expect(changes).toEqual(['attached']);
});

test('a kernel change disconnects the previous kernel', () => {
  context.setKernel(new FakeKernel());
  kernel.statusChanged.emit('dead');
  expect(changes).toEqual(['attached', 'ended']);
});

test('an exception in one subscriber does not affect the next', () => {
  const previousHandler = Signal.setExceptionHandler(() => undefined);
  const subscriber = jest.fn();
  monitor.anyMessage.connect(() => {
    throw new Error('analysis failed');
  });
  monitor.anyMessage.connect(subscriber);
  kernel.receive('execute_reply', 'first');
  Signal.setExceptionHandler(previousHandler);
  expect(subscriber).toHaveBeenCalledTimes(1);
});
