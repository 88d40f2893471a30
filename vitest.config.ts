import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: ['test/support/global-setup.ts'],
    reporters: ['default', './test/support/skip-reporter.ts'],
    // The slow tests wait for servers and for slots, so even two cores have room for three files at once.
    maxWorkers: Math.min(8, Math.max(3, availableParallelism() - 1)),
    testTimeout: 60_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000, interval: 25 } },
    coverage: {
      // Every source file counts, also those that only a child process loads, where nothing is recorded.
      include: ['src/**/*.ts'],
      reporter: ['text-summary', 'html'],
      reportOnFailure: true,
      thresholds: { lines: 80.01, statements: 80.01, functions: 80.01, branches: 80.01 },
    },
  },
});
