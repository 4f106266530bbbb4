import { defineConfig } from '@playwright/test';

import base from '../playwright.config';

/** Each test installs and starts its own server. */
export default defineConfig({
  ...base,
  testDir: '.',
  outputDir: '../test-results/servers',
  timeout: 600_000,
  webServer: undefined
});
