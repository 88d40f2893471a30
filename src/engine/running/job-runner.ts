/**
 * Takes HTTP calls and scripts from their queues, does them, and reports the results. A job is held under a stored
 * lease, which this node renews. When the node dies or freezes the lease runs out, the job is queued again, and the late
 * result is not accepted once another node has claimed it.
 */

import { randomUUID } from 'node:crypto';
import { type Clock, SECOND } from '../../common/clock.js';
import { Refusal, Unavailable } from '../../common/errors.js';
import { backoff, Loop, type Service, waitAtMost } from '../../common/lifecycle.js';
import type { Log } from '../../common/log.js';
import type { Decider } from '../decider/decider.js';
import { acceptJobResult } from '../decider/replies.js';
import { taskIdOf } from '../model/ids.js';
import { jobQueue } from '../model/queues.js';
import type { JobPool, TaskState } from '../model/state.js';
import type { Secrets } from '../secrets/secrets.js';
import type { QueueStore } from '../store.js';
import { kindOf } from '../tasks/kinds.js';
import type { Job, JobResult } from '../tasks/task-kind.js';
import type { Claimed } from './claims.js';
import type { Commits } from './commits.js';
import type { PerformJob } from './perform-job.js';

/** How long stopping waits for running jobs before it queues them again. */
const GRACE = 5 * SECOND;

export interface JobOptions {
  queues: QueueStore;
  commits: Commits;
  perform: PerformJob;
  secrets: Secrets;
  clock: Clock;
  /** Real time, for waits that must end whatever `clock` does. */
  wallClock: Clock;
  log: Log;
  capacity: Record<JobPool, number>;
  lease: number;
  interval: number;
}

interface Claim {
  /** The same for each claim on one piece of work. */
  key: string;
  workflowId: string;
  seq: number;
  pool: JobPool;
  job: Job;
}

interface Held {
  claim: Claim;
  cancel: AbortController;
}

const keyOf = (workflowId: string, task: TaskState): string =>
  `${taskIdOf(workflowId, task.seq)} ${task.scheduledTime} ${task.currentIteration}`;

export class JobRunner implements Service {
  readonly claiming: Loop;
  readonly renewing: Loop;
  private readonly held = new Map<string, Held>();
  private readonly working = new Set<Promise<void>>();
  private readonly workerId = `downbeat-${randomUUID()}`;
  private rotation = 0;

  constructor(private readonly options: JobOptions) {
    const { clock, log } = options;
    this.claiming = new Loop({ name: 'engine-jobs', clock, log, tick: () => this.claimJobs() });
    this.renewing = new Loop({ name: 'engine-leases', clock, log, tick: () => this.renewLeases() });
  }

  async start(): Promise<void> {
    await this.claiming.start();
    await this.renewing.start();
  }

  async stop(): Promise<void> {
    await this.claiming.stop();
    await waitAtMost(this.options.wallClock, GRACE, Promise.all(this.working));
    for (const { cancel } of this.held.values()) cancel.abort();
    await Promise.all(this.working);
    await this.renewing.stop();
  }

  private capacityLeft(pool: JobPool): number {
    let capacityLeft = this.options.capacity[pool];
    for (const { claim } of this.held.values()) if (claim.pool === pool) capacityLeft--;
    return capacityLeft;
  }

  private async claimJobs(): Promise<number> {
    const nonEmpty = await this.options.queues.nonEmptyJobQueues();
    const start = this.rotation++ % Math.max(nonEmpty.length, 1);
    for (const queue of [...nonEmpty.slice(start), ...nonEmpty.slice(0, start)]) {
      const pool = queue.startsWith(jobQueue('http')) ? 'http' : 'script';
      const count = this.capacityLeft(pool);
      if (count <= 0) continue;
      let claims = await this.claim(queue, pool, count);
      // A claim skips locked workflows, so when it finds nothing, wait for the first job's workflow.
      const first = claims.length === 0 && (await this.options.queues.firstWorkflow(queue));
      if (first) claims = await this.claim(queue, pool, count, first);
      for (const claim of claims) this.hold(claim);
    }
    return this.options.interval;
  }

  private claim(queue: string, pool: JobPool, count: number, waitFor?: string): Promise<Claim[]> {
    const { secrets } = this.options;
    const wants = { queue, count, workerId: this.workerId, lease: this.options.lease, waitFor };
    return this.options.commits.share({
      wants,
      async apply(work, claims) {
        const taken: Claim[] = [];
        for (const claimed of await claims.take(wants)) {
          const { decider, task } = claimed;
          const { id: workflowId } = decider.execution.workflow;
          const job = describe(claimed, secrets);
          if (job) taken.push({ key: keyOf(workflowId, task), workflowId, seq: task.seq, pool, job });
          else await work.settle(decider);
        }
        return taken;
      },
    });
  }

  private hold(claim: Claim): void {
    // This node may have lost the lease and won it again; the work need not be done twice.
    if (this.held.has(claim.key)) return;
    const held = { claim, cancel: new AbortController() };
    this.held.set(claim.key, held);
    const working = this.work(held).finally(() => {
      this.held.delete(claim.key);
      this.working.delete(working);
      this.claiming.wake();
    });
    this.working.add(working);
  }

  private async work(held: Held): Promise<void> {
    const { perform, log } = this.options;
    const { claim, cancel } = held;
    try {
      const result = await untilAborted(perform(claim.job, cancel.signal), cancel.signal);
      if (result) await this.report(held, result);
      else await this.whileHeld(held, (decider, task) => decider.requestJob(task, claim.pool));
    } catch (error) {
      log.warn(
        { workflowId: claim.workflowId, seq: claim.seq, err: error },
        'An HTTP call or script could not be completed. It runs again when its lease expires',
      );
    }
  }

  /** Retries through a database outage, because losing the result would repeat the HTTP request. */
  private async report(held: Held, result: JobResult): Promise<void> {
    for (let failures = 1; ; failures++) {
      try {
        await this.whileHeld(held, (decider, task) => acceptJobResult(decider, task, result));
        return;
      } catch (error) {
        if (!(error instanceof Unavailable) || held.cancel.signal.aborted) throw error;
        await this.options.wallClock.sleep(backoff(failures, 100, 2 * SECOND), held.cancel.signal);
      }
    }
  }

  private async renewLeases(): Promise<number> {
    const { lease } = this.options;
    const renew = (decider: Decider, task: TaskState): void => {
      if (task.queue === undefined) decider.execution.update(task, { dueAt: decider.now + lease });
    };
    await Promise.all(
      [...this.held.values()].map(async (held) => {
        if (!(await this.whileHeld(held, renew))) held.cancel.abort();
      }),
    );
    return lease / 3;
  }

  /** Calls `act` only if this node still holds the task, and returns whether it did. */
  private whileHeld(held: Held, act: (decider: Decider, task: TaskState) => void): Promise<boolean> {
    const { workflowId, seq, key } = held.claim;
    const { workerId } = this;
    return this.options.commits.share({
      workflowId,
      async apply(work) {
        const decider = await work.find(workflowId);
        const task = decider?.execution.task(seq);
        if (!decider || !task?.awaits || keyOf(workflowId, task) !== key || task.workerId !== workerId) return false;
        act(decider, task);
        await work.settle(decider);
        return true;
      },
    });
  }
}

/** Undefined when the task has failed instead, because its expressions or secrets cannot be resolved. */
function describe({ decider, task }: Claimed, secrets: Secrets): Job | undefined {
  try {
    return kindOf(task).job?.describe(decider.execution, task, secrets);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    acceptJobResult(decider, task, { ok: false, error: error.message });
    return undefined;
  }
}

function untilAborted<Result>(promise: Promise<Result>, signal: AbortSignal): Promise<Result | undefined> {
  return new Promise((resolve, reject) => {
    signal.addEventListener('abort', () => resolve(undefined));
    promise.then(resolve, reject);
  });
}
