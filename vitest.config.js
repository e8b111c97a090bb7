import { readdirSync, readFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';

const shared = { testTimeout: 60_000, hookTimeout: 120_000 };
const browserTests = readdirSync('test', { recursive: true })
  .map((file) => `test/${file}`)
  .filter((file) => file.endsWith('.test.js') && readFileSync(file, 'utf8').includes('/support/chromium.js'));

export default defineConfig({
  test: {
    // Vitest leaves a core free, which on two cores means one file at a time.
    maxWorkers: '100%',
    projects: [
      { test: { ...shared, name: 'main', include: ['test/**/*.test.js'], exclude: ['test/slow/**'] } },
      { test: { ...shared, name: 'slow', include: ['test/slow/**/*.test.js'] } },
      { test: { ...shared, name: 'firefox', include: browserTests, env: { ACOR_BROWSER: 'firefox' } } },
    ],
  },
});
