/** Runs a jq query. Its output is the JSON list of all results. */

/** @import { Job, Outcome } from '../job.js' */

import { loadJq } from 'jq-wasm';

const jq = await loadJq();

/** Hides jq's emulated environment, which contains a path on this server. */
const PREAMBLE = 'def env: {}; def leaf_paths: paths(scalars); {} as $ENV | ';

/** @type {(job: Job) => Outcome} */
export function run({ source, input }) {
  const { stdout, stderr, exitCode } = jq.raw(input, PREAMBLE + source, ['--compact-output']);
  if (exitCode === 0) return { output: `[${stdout.replaceAll('\n', ',')}]` };
  const [complaint] = stderr.replace(/ \(at [^)]*\)|, column \d+:/g, '').split('\n');
  return { error: complaint || `jq stopped with status ${exitCode}` };
}
