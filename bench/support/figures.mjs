/** Percentiles, and printing figures for people. */

/** The nearest-rank percentile, `fraction` from 0 to 1. */
export function percentile(values, fraction) {
  if (values.length === 0) throw new Error('Nothing was measured');
  return Float64Array.from(values).sort()[Math.max(0, Math.ceil(fraction * values.length) - 1)];
}

export function median(values) {
  const negated = values.map((value) => -value);
  return (percentile(values, 0.5) - percentile(negated, 0.5)) / 2;
}

/** The median of each numeric field over several runs. Other fields are taken from the first. */
export function medians(runs) {
  const summarise = ([key, first]) => [key, typeof first === 'number' ? median(runs.map((run) => run[key])) : first];
  return Object.fromEntries(Object.entries(runs[0]).map(summarise));
}

/** Three significant digits, or all those before the point. */
export const number = (value) =>
  value.toLocaleString('en-US', Math.abs(value) < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 });

export const duration = (ms) => (Math.abs(ms) < 1000 ? `${number(ms)} ms` : `${number(ms / 1000)} s`);

/** A Markdown table, which also reads well enough on a terminal. */
export function table(header, rows) {
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** One line of progress: a label, and the figures that are plain values. */
export function print(label, figures = {}) {
  const plain = Object.entries(figures).filter(([, value]) => typeof value !== 'object');
  const shown = plain.map(([key, value]) => `${key}=${typeof value === 'number' ? number(value) : value}`);
  console.log([label, ...shown].join('  '));
}

/** How many milliseconds `work` takes. */
export async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}
