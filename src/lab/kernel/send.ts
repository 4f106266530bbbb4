/** Sends the Python package in `probe/` to a kernel as a silent request. */
import type { Kernel, KernelMessage } from '@jupyterlab/services';

import type { IProbeReport, IProbeRequest } from '../../probe';
import bootstrap from './probe/bootstrap.py';
import classic from './probe/classic.py';
import connect from './probe/connect.py';
import frames from './probe/frames.py';
import loops from './probe/loops.py';
import plans from './probe/plans.py';
import report from './probe/report.py';
import session from './probe/session.py';
import shell from './probe/shell.py';

const SOURCES = JSON.stringify({ classic, connect, frames, loops, plans, report, session, shell });

export type ProbeFuture = Kernel.IShellFuture<
  KernelMessage.IExecuteRequestMsg,
  KernelMessage.IExecuteReplyMsg
>;

/**
 * - `refused`: this kernel cannot run the probe.
 * - `lost`: it was aborted or failed.
 * - `interrupted`: it consumed an interrupt, and the kernel continues with its queue.
 */
export type ProbeOutcome = IProbeReport | 'refused' | 'lost' | 'interrupted';

/**
 * A user expression changes neither the execution count nor the history. The caller disposes of the
 * future.
 */
export function sendProbe(kernel: Kernel.IKernelConnection, request: IProbeRequest): ProbeFuture {
  const disposeOnDone = false;
  return kernel.requestExecute(
    {
      code: '',
      silent: true,
      store_history: false,
      allow_stdin: false,
      stop_on_error: false,
      user_expressions: { report: buildExpression(request) }
    },
    disposeOnDone
  );
}

export function readProbeOutcome({ content }: KernelMessage.IExecuteReplyMsg): ProbeOutcome {
  if (content.status !== 'ok') {
    return content.status === 'error' ? classifyError(content) : 'lost';
  }
  const value = content.user_expressions?.report as IExpressionValue | undefined;
  try {
    return JSON.parse(value?.data?.['text/plain'] ?? '') ?? 'lost';
  } catch {
    return classifyError(value);
  }
}

interface IExpressionValue {
  readonly ename?: string;
  readonly data?: { readonly 'text/plain'?: string };
}

function classifyError(error: IExpressionValue | undefined): ProbeOutcome {
  return error?.ename === 'KeyboardInterrupt' ? 'interrupted' : 'refused';
}

/**
 * Returns an expression that binds no name and uses no builtin that the notebook could shadow. A
 * JSON string is a valid Python literal, so `request` cannot inject code.
 */
function buildExpression(request: IProbeRequest): string {
  const load = `__import__("builtins").exec(${JSON.stringify(bootstrap)}, scope)`;
  const call = `scope["run_probe"]((lambda: 0).__globals__, ${SOURCES}, ${JSON.stringify(JSON.stringify(request))})`;
  return `(lambda scope: ${load} or ${call})({})`;
}
