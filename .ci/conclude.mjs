/** Prints CI's last line. Arguments: Vitest's JSON report, then the steps that failed. A skipped test is a failure. */

import { existsSync, readFileSync } from 'node:fs';

const [report, ...failedSteps] = process.argv.slice(2);
const files = existsSync(report) ? JSON.parse(readFileSync(report, 'utf8')).testResults : [];
const tests = files.flatMap((file) => file.assertionResults);
const unpassed = tests.filter((test) => test.status !== 'passed');

// The test step also fails for coverage, or for a file that does not load. Then no single test stands for it.
const explained = (step) => step === 'tests' && unpassed.some((test) => test.status === 'failed');
const failures = [
  ...unpassed.map((test) => `${test.status}: ${test.fullName}`),
  ...failedSteps.filter((step) => !explained(step)).map((step) => `failed step: ${step}`),
  ...(tests.length === 0 ? ['no test ran'] : []),
];

for (const failure of failures) console.log(failure);
console.log(`${tests.length - unpassed.length} passed, ${failures.length} failed`);
process.exitCode = failures.length === 0 ? 0 : 1;
