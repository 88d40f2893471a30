/** The benchmarks page says what the figures say. */

import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { pageWith, readResults } from '../../bench/report/publish.mjs';
import { judge } from '../../bench/report/targets.mjs';

const timesOf = (...times) => ({ runs: times.map((lastMs) => ({ lastMs })) });
const verdicts = (results, what) =>
  judge(results)
    .filter((row) => row.what === what)
    .map((row) => row.verdict);
const HERD = 'Herd of 10,000, SQLite';

it('the page is the one that the stored results give', () => {
  const page = readFileSync('docs/explanation/benchmarks.md', 'utf8');
  expect(page, 'run `npm run bench -- --report`').toBe(pageWith(page, readResults()));
});

it('a target is judged by the median, against the fastest peer', () => {
  const others = {
    'peers/bullmq/10000': timesOf(9000),
    'peers/db-scheduler/10000': timesOf(4500),
    'herd/sqlite/10000-released': timesOf(950),
  };
  const judged = (...times) => verdicts({ ...others, 'herd/sqlite/10000': timesOf(...times) }, HERD);
  expect(judged(100, 900, 5000)).toEqual(['met', 'met']);
  expect(judged(100, 901, 950)).toEqual(['**missed**', 'met']);
  expect(judged(900, 1100)).toEqual(['**missed**', '**missed**']);
});

it('no target is met without its figures, or by a run that failed', () => {
  expect(new Set(judge({}).map((row) => row.verdict))).toEqual(new Set(['not measured']));
  expect(verdicts({ 'herd/sqlite/10000': timesOf(1) }, HERD)).toEqual(['not measured', 'not measured']);
  expect(verdicts({ 'herd/sqlite/10000': { failure: 'A slot doubled' } }, HERD)).toEqual(['**missed**', '**missed**']);
});

it('one run that loses a slot misses the target, whatever the others did', () => {
  const runs = [0, 1, 0].map((lost) => ({ slots: 100, lost, doubled: 0, failures: 1, failuresWithoutAlert: 0 }));
  expect(verdicts({ chaos: { runs } }, 'Three nodes through faults')).toEqual(['**missed**']);
});
