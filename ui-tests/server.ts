import { expect, request } from '@playwright/test';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import path from 'node:path';

export const VENV = path.resolve(process.env.WITHCOLUMNS_VENV ?? path.join(__dirname, '../.venv'));

/** The labextensions directory that holds this extension. */
export const LABEXTENSIONS_DIRECTORY =
  process.env.WITHCOLUMNS_LABEXTENSIONS ?? path.join(VENV, 'share/jupyter/labextensions');

export interface IServer {
  readonly url: string;
  stop(): Promise<void>;
}

/** Starts another JupyterLab, with only the extensions in these labextensions directories. */
export async function startServer(
  directories: readonly string[],
  env: NodeJS.ProcessEnv = {}
): Promise<IServer> {
  const port = await findFreePort();
  const url = `http://127.0.0.1:${port}`;
  const bin = path.join(VENV, 'bin');
  const server = spawn('jupyter-lab', ['--config=jupyter_server_config.py', `--port=${port}`], {
    cwd: __dirname,
    stdio: ['ignore', 'ignore', 'inherit'],
    env: {
      ...process.env,
      ...env,
      PATH: bin + path.delimiter + process.env.PATH,
      // An empty list would mean the default directories, and `bin` holds no extension.
      WITHCOLUMNS_LABEXTENSIONS: [...directories, bin].join(path.delimiter)
    }
  });
  const exited = once(server, 'exit');
  const stop = async (): Promise<void> => {
    server.kill();
    await exited;
  };
  const client = await request.newContext();
  try {
    await expect(() => client.get(`${url}/api`)).toPass({ intervals: [200], timeout: 120_000 });
  } catch (error) {
    await stop();
    throw error;
  } finally {
    await client.dispose();
  }
  return { url, stop };
}

async function findFreePort(): Promise<number> {
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), 'close');
  return port;
}
