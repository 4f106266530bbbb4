/** Helpers for the tests and the benchmark of the kernel probe. */
import type { NotebookPanel } from '@jupyterlab/notebook';
import type { KernelMessage } from '@jupyterlab/services';
import type { Page } from '@playwright/test';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import path from 'node:path';

import { expect, runCell } from './fixtures';
import { VENV, type IServer } from './server';

export const FLAVORS = ['classic', 'connect'] as const;

/** A Connect session builds plans with no server, and nothing here makes it call one. */
export const OFFLINE_FRAMES = `from pyspark.sql.connect import functions as F
from pyspark.sql.connect.session import SparkSession
import socket
listener = socket.create_server(("127.0.0.1", 0))
spark = SparkSession(f"sc://127.0.0.1:{listener.getsockname()[1]}")
def deepen(frame):
    return eval("frame" + ".limit(9).drop('a')" * 60)
df = spark.range(1)`;

export async function startConnectServer(): Promise<IServer> {
  const bin = path.join(VENV, 'bin');
  const server = spawn('python', [path.join(__dirname, 'connect_server.py')], {
    cwd: tmpdir(),
    stdio: ['pipe', 'pipe', 'ignore'],
    env: {
      ...process.env,
      PATH: bin + path.delimiter + process.env.PATH,
      SPARK_LOCAL_IP: '127.0.0.1'
    }
  });
  const exited = once(server, 'exit');
  const [port] = await Promise.race([
    once(server.stdout, 'data'),
    exited.then(() => Promise.reject(new Error('ui-tests/connect_server.py did not start.')))
  ]);
  const stop = async (): Promise<void> => {
    server.stdin.end();
    await exited;
  };
  return { url: `sc://127.0.0.1:${Number(port)}`, stop };
}

/** Sets a variable for the kernel, as if it had been set before JupyterLab started. */
export async function setKernelEnv(page: Page, name: string, value: string): Promise<void> {
  await evaluateInKernel(page, `__import__("os").environ.update(${name}=${JSON.stringify(value)})`);
}

/** The `repr` of a Python expression in the visible notebook's kernel. */
export function evaluateInKernel(page: Page, expression: string): Promise<string> {
  return page.evaluate(async value => {
    const { sessionContext } = window.jupyterapp.shell.currentWidget as NotebookPanel;
    const request = { code: '', silent: true, store_history: false, user_expressions: { value } };
    const { content } = await sessionContext.session!.kernel!.requestExecute(request).done;
    const result = (content as KernelMessage.IExecuteReply).user_expressions.value as {
      data?: Record<string, string>;
    };
    if (!result.data) {
      throw new Error(JSON.stringify(result));
    }
    return result.data['text/plain'];
  }, expression);
}

export interface IRecordedRequest {
  readonly kind: 'cell' | 'probe';
  status?: string;
  kernelMs?: number;
  report?: string;
}

declare global {
  // eslint-disable-next-line @typescript-eslint/naming-convention
  interface Window {
    recordedRequests: Map<string, IRecordedRequest>;
  }
}

/** Starts recording the cell and probe requests to the visible notebook's kernel. */
export async function recordRequests(page: Page): Promise<void> {
  await page.evaluate(() => {
    const requests = (window.recordedRequests = new Map<string, IRecordedRequest>());
    const { sessionContext } = window.jupyterapp.shell.currentWidget as NotebookPanel;
    sessionContext.session!.kernel!.anyMessage.connect((_, { msg }) => {
      if (msg.header.msg_type === 'execute_request') {
        const { silent, user_expressions } = (msg as KernelMessage.IExecuteRequestMsg).content;
        if (!silent || user_expressions?.report) {
          requests.set(msg.header.msg_id, { kind: silent ? 'probe' : 'cell' });
        }
      } else if (msg.header.msg_type === 'execute_reply') {
        const { header, parent_header, metadata, content } = msg as KernelMessage.IExecuteReplyMsg;
        const value = (content as KernelMessage.IExecuteReply).user_expressions?.report as
          { data?: Record<string, string> } | undefined;
        Object.assign(requests.get(parent_header.msg_id) ?? {}, {
          status: content.status,
          kernelMs: Date.parse(header.date) - Date.parse(String(metadata.started)),
          report: value?.data?.['text/plain']
        });
      }
    });
  });
}

export function getRecordedRequests(page: Page): Promise<IRecordedRequest[]> {
  return page.evaluate(() => [...window.recordedRequests.values()]);
}

/** Waits for the reply to a probe that follows the last cell, and returns that probe. */
export async function waitForProbe(page: Page): Promise<IRecordedRequest> {
  const getLastRequest = async () => (await getRecordedRequests(page)).at(-1)!;
  await expect
    .poll(getLastRequest, { intervals: [25] })
    .toMatchObject({ kind: 'probe', status: 'ok' });
  return getLastRequest();
}

/** Runs a cell, which may fail, and waits until the probe after it has been answered. */
export async function runAndProbe(page: Page, index: number): Promise<IRecordedRequest> {
  await runCell(page, index);
  return waitForProbe(page);
}

/** Returns a cell's stdout, errors and MIME types. Omits stderr, where the JVM logs. */
export function getOutputs(page: Page, index: number): Promise<string> {
  return page.evaluate(index => {
    const { model } = window.jupyterapp.shell.currentWidget as NotebookPanel;
    const outputs = model!.cells.get(index).toJSON().outputs as Record<string, unknown>[];
    return outputs
      .filter(({ name }) => name !== 'stderr')
      .map(
        ({ text, ename, evalue, data }) =>
          text ?? (ename ? `${ename}: ${evalue}` : Object.keys(data!))
      )
      .join('\n');
  }, index);
}
