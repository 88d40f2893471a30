/** Runs a jq query. Its output is the JSON list of all results. */

/** @import { Job, Outcome } from '../job.js' */

import { loadJq } from 'jq-wasm';

const jq = await loadJq();

/** jq sees only a make-believe environment, but that holds the path of this program. It stays on the first line. */
const NO_ENVIRONMENT = 'def env: {}; {} as $ENV | ';

/** @type {(job: Job) => Outcome} */
export function run({ source, input }) {
  const { stdout, stderr, exitCode } = jq.raw(input, NO_ENVIRONMENT + source, ['--compact-output']);
  if (exitCode === 0) return { output: `[${stdout.replaceAll('\n', ',')}]` };
  const [complaint] = stderr.replace(/ \(at [^)]*\)|, column \d+:/g, '').split('\n');
  return { error: complaint || `jq stopped with status ${exitCode}` };
}
