/**
 * A sandbox thread: runs one job at a time. The files of this folder are type-checked JavaScript, so that Node can
 * start the thread from the sources as well as from the build.
 */

/** @import { Job, Outcome, Report, SandboxLimits } from '../job.js' */

import { parentPort, workerData } from 'node:worker_threads';
import { capMemory } from './memory-cap.js';

/** @type {SandboxLimits} */
const limits = workerData;
const memory = capMemory(limits.memory);

const LONGEST_ERROR = 2000;

const interpreters = {
  javascript: () => import('./javascript.js'),
  jq: () => import('./jq.js'),
};

/** @type {(report: Report) => void} */
const report = (message) => parentPort?.postMessage(message);

/** @type {(outcome: Outcome) => Outcome} */
function bounded(outcome) {
  if ('error' in outcome) {
    const error = memory.refused
      ? `The script needed more than ${limits.memory / 2 ** 20} MB of memory`
      : outcome.error;
    return { error: error.slice(0, LONGEST_ERROR) };
  }
  return outcome.output.length > limits.output ? { error: `The result is over ${limits.output} characters` } : outcome;
}

parentPort?.on('message', async (/** @type {Job} */ job) => {
  const { run } = await interpreters[job.language]();
  report({ state: 'running' });
  try {
    report({ state: 'done', outcome: bounded(run(job)), spent: memory.large });
  } catch (crash) {
    const error = crash instanceof RangeError ? 'The script recursed too deeply' : `The interpreter crashed: ${crash}`;
    report({ state: 'done', outcome: bounded({ error }), spent: true });
  }
});
