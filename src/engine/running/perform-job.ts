/** Does a job's work, outside any transaction. */

import type { HttpCaller } from '../http-call/http-caller.js';
import { type Sandbox, ScriptError } from '../sandbox/sandbox.js';
import type { Job, JobResult } from '../tasks/task-kind.js';

/** Rejects when the job is not at fault, for example at shutdown. It is then run again. */
export type PerformJob = (job: Job, cancel: AbortSignal) => Promise<JobResult>;

export function jobPerformer(sandbox: Sandbox, http: HttpCaller): PerformJob {
  return async (job, cancel) => {
    if (job.kind === 'http') {
      const { output, failure } = await http.call(job.input, cancel, job.redaction);
      return failure === undefined ? { ok: true, value: output.response } : { ok: false, error: failure };
    }
    try {
      const running =
        job.kind === 'jq' ? sandbox.runJq(job.query, job.input) : sandbox.runScript(job.source, job.scope);
      return { ok: true, value: await running };
    } catch (error) {
      if (error instanceof ScriptError) return { ok: false, error: error.message };
      throw error;
    }
  };
}
