import { defineConfig } from '@playwright/test';
import path from 'node:path';
import which from 'which';

const port = process.env.WITHCOLUMNS_PORT ?? '8899';
const bin = path.resolve(process.env.WITHCOLUMNS_VENV ?? path.join(__dirname, '../.venv'), 'bin');
const baseURL = `http://127.0.0.1:${port}`;

export default defineConfig({
  testDir: 'tests',
  outputDir: `test-results/${port}`,
  reporter: 'list',
  forbidOnly: !!process.env.CI,
  workers: 1,
  timeout: 240_000,
  expect: { timeout: 30_000 },
  use: {
    baseURL,
    viewport: { width: 1280, height: 900 },
    screenshot: 'only-on-failure',
    actionTimeout: 60_000,
    launchOptions: {
      // With none on PATH, Playwright uses the Chromium that it has downloaded.
      executablePath: which.sync('chromium', { nothrow: true }) ?? undefined,
      args: ['--disable-quic']
    }
  },
  webServer: {
    command: `jupyter lab --config jupyter_server_config.py --port ${port}`,
    cwd: __dirname,
    url: `${baseURL}/lab`,
    env: {
      PATH: bin + path.delimiter + process.env.PATH
    },
    reuseExistingServer: !!process.env.WITHCOLUMNS_PORT,
    timeout: 120_000,
    gracefulShutdown: { signal: 'SIGTERM', timeout: 10_000 }
  }
});
