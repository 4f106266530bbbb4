import { defineConfig } from '@playwright/test';
import path from 'node:path';
import tests from '../../ui-tests/playwright.config';

const uiTests = path.join(__dirname, '../../ui-tests');

/** The browser tests' own server and browser, with time for long runs. */
export default defineConfig({
  ...tests,
  testDir: '.',
  testMatch: '*.bench.ts',
  outputDir: path.join(uiTests, 'test-results/bench'),
  timeout: 900_000,
  webServer: [tests.webServer ?? []].flat().map(server => ({ ...server, cwd: uiTests }))
});
