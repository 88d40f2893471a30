/** Runs a jq query. Its output is the JSON list of all results. */

/** @import { Job, Outcome } from '../job.js' */

import { loadJq } from 'jq-wasm';

const jq = await loadJq();

/**
 * Hides jq's make-believe environment, which holds the path of this program, and restores a function that Conductor's
 * older jq has. It shares the query's first line, so that line numbers stay right.
 */
const PREAMBLE = 'def env: {}; def leaf_paths: paths(scalars); {} as $ENV | ';

/** @type {(job: Job) => Outcome} */
export function run({ source, input }) {
  const { stdout, stderr, exitCode } = jq.raw(input, PREAMBLE + source, ['--compact-output']);
  if (exitCode === 0) return { output: `[${stdout.replaceAll('\n', ',')}]` };
  const [complaint] = stderr.replace(/ \(at [^)]*\)|, column \d+:/g, '').split('\n');
  return { error: complaint || `jq stopped with status ${exitCode}` };
}
