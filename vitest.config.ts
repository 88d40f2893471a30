import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** Each of these starts a real Conductor. */
const ATTACHED = ['conductor/on-stack', 'conductor/on-sqlite', 'conductor/starter'];
/** These kill and freeze processes, wait for slots in real time, or simulate long histories. */
const LONG = [
  'faults/*',
  '*/processes',
  'cli/moving',
  'engine/core/nodes',
  'engine/core/large-workflows',
  'scheduler/simulation',
  'storage/frozen-node',
];
const files = (names: string[]) => names.map((name) => `test/${name}.test.ts`);

/** By Vitest's `--mode`: `npm test`, `.ci/run` and `npm run test:long`. */
const SUITES = {
  test: { include: files(['**/*']), exclude: files([...ATTACHED, ...LONG]) },
  ci: { include: files(['**/*']), exclude: files(LONG) },
  long: { include: files([...ATTACHED, ...LONG]) },
};

/** Vitest starts with the largest files. The attached suite's are short, but take the longest. */
class AttachedFirst extends BaseSequencer {
  override async sort(specifications: TestSpecification[]) {
    const rank = ({ moduleId }: TestSpecification) => (files(ATTACHED).some((file) => moduleId.endsWith(file)) ? 0 : 1);
    return (await super.sort(specifications)).toSorted((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig(({ mode }) => ({
  test: {
    ...SUITES[mode],
    globalSetup: ['test/support/global-setup.ts'],
    reporters: ['default', './test/support/skip-reporter.ts'],
    // The slow tests wait for servers and for slots, so even two cores have room for three files at once.
    maxWorkers: Math.min(8, Math.max(3, availableParallelism() - 1)),
    // Loading the source anew for each file would take a fifth of the time.
    isolate: false,
    restoreMocks: true,
    unstubEnvs: true,
    // Even a test that lacks its S3 keys must not ask a cloud's metadata service for some.
    env: { AWS_EC2_METADATA_DISABLED: 'true' },
    sequence: { sequencer: AttachedFirst },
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
}));
