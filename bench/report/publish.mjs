/** Stores the results, and rewrites what lies between the markers of docs/explanation/benchmarks.md from them. */

import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { peerTitles } from '../peers/index.mjs';
import { duration, medians, table } from '../support/figures.mjs';
import { barChart } from './chart.mjs';
import { judge, STORE_TITLES } from './targets.mjs';

const RESULTS = new URL('../results.json', import.meta.url);
const PAGE = new URL('../../docs/explanation/benchmarks.md', import.meta.url);
const CHART = new URL('../../docs/explanation/herd.svg', import.meta.url);
const CHART_TITLE = '10,000 schedules due in one second: time until the last has fired';

export const readResults = () => (existsSync(RESULTS) ? JSON.parse(readFileSync(RESULTS, 'utf8')) : {});

/** Who ran the herd, and the beginning of the names of their cases. */
const CONTENDERS = [
  ...Object.entries(STORE_TITLES).map(([store, title]) => [`Downbeat, ${title}`, `herd/${store}`]),
  ...Object.entries(peerTitles).map(([peer, title]) => [title, `peers/${peer}`]),
];

function comparison(results) {
  const cell = (name) => {
    const times = results[name]?.runs?.map(({ lastMs }) => lastMs);
    if (!times) return results[name] ? 'failed' : '';
    const spread = `${duration(Math.min(...times))} to ${duration(Math.max(...times))}`;
    return `${duration(medians(results[name].runs).lastMs)} (${times.length === 1 ? 'one run' : spread})`;
  };
  const rows = CONTENDERS.map(([title, prefix]) => {
    const names = [`${prefix}/1000`, `${prefix}/10000`];
    const version = names.map((name) => results[name]?.runs?.[0].version).find(Boolean) ?? '';
    return [title, version, ...names.map(cell)];
  });
  return table(
    ['Scheduler', 'Version', '1,000', '10,000'],
    rows.filter((row) => row[2] || row[3]),
  );
}

function chartOf(results) {
  const bars = CONTENDERS.filter(([, prefix]) => results[`${prefix}/10000`]?.runs).map(([label, prefix]) => ({
    label,
    ms: medians(results[`${prefix}/10000`].runs).lastMs,
    isOurs: prefix.startsWith('herd/'),
  }));
  return bars.length > 0 ? barChart(CHART_TITLE, bars) : undefined;
}

function machinesOf(results) {
  const machines = new Set(Object.values(results).map(({ machine }) => machine));
  return `Measured on ${[...machines].join('; ')}.`;
}

export function tablesOf(results) {
  const orNothing = (write) => (Object.keys(results).length > 0 ? write() : 'Nothing is measured yet.');
  const chart = chartOf(results) ? `![${CHART_TITLE}](herd.svg)\n\n` : '';
  const verdicts = judge(results).map(({ what, target, measured, runs, verdict }) => [
    what,
    target,
    measured,
    runs,
    verdict,
  ]);
  return {
    comparison: orNothing(() => chart + comparison(results)),
    targets: table(['Benchmark', 'Target', 'Measured', 'Runs', 'Verdict'], verdicts),
    machine: orNothing(() => machinesOf(results)),
  };
}

export function pageWith(page, results) {
  return Object.entries(tablesOf(results)).reduce((text, [name, content]) => {
    const [begin, end] = [`<!-- ${name} -->`, `<!-- /${name} -->`];
    if (!text.includes(begin) || !text.includes(end)) throw new Error(`The page lacks ${begin} or ${end}`);
    return `${text.slice(0, text.indexOf(begin))}${begin}\n${content}\n${text.slice(text.indexOf(end))}`;
  }, page);
}

export function publish(results) {
  writeFileSync(RESULTS, `${JSON.stringify(results, null, 2)}\n`);
  writeFileSync(PAGE, pageWith(readFileSync(PAGE, 'utf8'), results));
  const chart = chartOf(results);
  if (chart) writeFileSync(CHART, chart);
  else rmSync(CHART, { force: true });
}
