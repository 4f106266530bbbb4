import { defineConfig } from '@playwright/test';
import tests from '../playwright.config';

export default defineConfig({
  ...tests,
  testDir: '.',
  outputDir: '../test-results/pictures',
  use: { ...tests.use, viewport: { width: 900, height: 440 }, deviceScaleFactor: 2 }
});
