/**
 * Runs benchmarks, keeps their figures in bench/results.json, and rewrites the tables and the chart in docs/.
 *
 * A case is `{name, measure({quick, run})}`, which answers one run's figures. It may also have `runs` (five otherwise),
 * `onRequest` (it runs only when named) and `end()`, for what its runs share.
 */

import { availableParallelism, cpus, totalmem } from 'node:os';
import { parseArgs } from 'node:util';
import { allCases } from './cases.mjs';
import { publish, readResults, tablesOf } from './report/publish.mjs';
import { duration, print, timed } from './support/figures.mjs';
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

async function measure(benchmark, { runs, quick = false }) {
  const count = Number(runs ?? (quick ? 1 : (benchmark.runs ?? DEFAULT_RUNS)));
  const figures = [];
  try {
    for (let run = 1; run <= count; run++) {
      figures.push(await benchmark.measure({ quick, run }));
      print(`${benchmark.name} ${run}/${count}`, figures.at(-1));
    }
    return { runs: figures };
  } catch (error) {
    console.error(`${benchmark.name} failed: ${error.stack}`);
    process.exitCode = 1;
    // Stored as well, so that older figures do not stand for a case that now fails.
    return { failure: error.message.split('\n')[0] };
  } finally {
    await benchmark.end?.();
  }
}

async function runAll(options) {
  const results = options.quick ? {} : readResults();
  for (const benchmark of choose(options.names)) {
    const ms = await timed(async () => {
      results[benchmark.name] = { at: new Date().toISOString(), machine, ...(await measure(benchmark, options)) };
    });
    console.log(`${benchmark.name} took ${duration(ms)}\n`);
    if (!options.quick) publish(results);
  }
  await stopSharedPostgres();
  console.log(options.quick ? 'These were small trials, and nothing is stored.' : tablesOf(results).targets);
}

// Exiting, rather than dying of the signal, removes the scratch folders.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

const options = readArguments();
const describe = ({ name, runs = DEFAULT_RUNS, onRequest }) =>
  `${name.padEnd(30)}${runs} × ${onRequest ? '(only when named)' : ''}`;
if (options.help) console.log(USAGE);
else if (options.list) console.log(allCases.map(describe).join('\n'));
else if (options.report) publish(readResults());
else await runAll(options);
