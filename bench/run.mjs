/**
 * Runs benchmarks, keeps their figures in bench/results.json, and rewrites the tables and the chart in docs/.
 *
 * A case is `{name, measure({quick, run})}`, which answers one run's figures. It may also have `runs` (five otherwise),
 * `onRequest` (it runs only when named) and `end()`, for what its runs share. Cases that are compared have the same `group`,
 * and their runs are interleaved, so that a slow minute of the machine does not fall on one of them alone.
 */

import { availableParallelism, cpus, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import { allCases } from './cases.mjs';
import { publish, readResults, tablesOf } from './report/publish.mjs';
import { duration, print } from './support/figures.mjs';
import { stopSharedPostgres } from './support/server.mjs';

const DEFAULT_RUNS = 5;
const USAGE = `Usage: npm run bench -- [names…] [--runs N] [--quick] [--list] [--report]

  names     cases, or their beginnings up to a slash: herd, herd/sqlite, herd/sqlite/10000
  --runs N  run each case N times
  --quick   try each case once at a small size, and store nothing
  --list    list the cases
  --report  measure nothing; rewrite the page from the stored figures`;

const machine = [
  `${availableParallelism()} cores of ${cpus()[0]?.model.trim()}`,
  `${Math.round(totalmem() / 2 ** 30)} GiB`,
  `Node ${process.versions.node}`,
].join(', ');

function refuse(problem) {
  console.error(`${problem}\n\n${USAGE}`);
  process.exit(2);
}

function readArguments() {
  const flag = { type: 'boolean' };
  const options = { runs: { type: 'string' }, quick: flag, list: flag, report: flag, help: flag };
  try {
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    if (values.runs !== undefined && !/^[1-9]\d*$/.test(values.runs)) refuse('--runs must be a whole number from 1');
    return { ...values, names: positionals };
  } catch (error) {
    return refuse(error.message);
  }
}

function choose(names) {
  if (names.length === 0) return allCases.filter(({ onRequest }) => !onRequest);
  const matching = (name) => {
    const isChosen = (one) => one.name === name || (!one.onRequest && one.name.startsWith(`${name}/`));
    return allCases.some(isChosen) ? allCases.filter(isChosen) : refuse(`There is no benchmark "${name}"`);
  };
  return [...new Set(names.flatMap(matching))];
}

/** Answers the results of `benchmarks` by name. */
async function measure(benchmarks, { runs, quick = false }) {
  const countOf = (benchmark) => Number(runs ?? (quick ? 1 : (benchmark.runs ?? DEFAULT_RUNS)));
  const results = Object.fromEntries(benchmarks.map(({ name }) => [name, { runs: [] }]));
  for (let run = 1; run <= Math.max(...benchmarks.map(countOf)); run++) {
    for (const benchmark of benchmarks.filter((one) => run <= countOf(one) && results[one.name].runs)) {
      const { name } = benchmark;
      try {
        const figures = await benchmark.measure({ quick, run });
        results[name].runs.push(figures);
        print(`${name} ${run}/${countOf(benchmark)}`, figures);
      } catch (error) {
        console.error(`${name} failed: ${error.stack}`);
        process.exitCode = 1;
        // Stored as well, so that older figures do not stand for a case that now fails.
        results[name] = { failure: error.message.split('\n')[0] };
      }
    }
  }
  for (const benchmark of benchmarks) await benchmark.end?.();
  return results;
}

async function runAll(options) {
  const chosen = choose(options.names);
  const groupOf = ({ group, name }) => group ?? name;
  for (const group of new Set(chosen.map(groupOf))) {
    const began = performance.now();
    const measured = await measure(
      chosen.filter((one) => groupOf(one) === group),
      options,
    );
    console.log(`${group} took ${duration(performance.now() - began)}\n`);
    const stamp = { at: new Date().toISOString(), machine };
    const stamped = Object.entries(measured).map(([name, result]) => [name, { ...stamp, ...result }]);
    if (!options.quick) publish({ ...readResults(), ...Object.fromEntries(stamped) });
  }
  await stopSharedPostgres();
  console.log(options.quick ? 'These were small trials, and nothing is stored.' : tablesOf(readResults()).targets);
}

// Exiting, rather than dying of the signal, removes the scratch folders.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

const options = readArguments();
const describe = ({ name, runs = DEFAULT_RUNS, onRequest }) =>
  `${name.padEnd(40)}${runs} × ${onRequest ? '(only when named)' : ''}`;
if (options.help) console.log(USAGE);
else if (options.list) console.log(allCases.map(describe).join('\n'));
else if (options.report) publish(readResults());
else await runAll(options);
