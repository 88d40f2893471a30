/** One worker thread, seen from the main thread. A job that runs too long ends together with its thread. */

import { Worker } from 'node:worker_threads';
import { SECOND } from '../../common/clock.js';
import { codeOf, messageOf, Unavailable } from '../../common/errors.js';
import type { Job, Outcome, Report, SandboxLimits } from './job.js';

const THREAD_STACK_MB = 8;
/** For the thread's own JavaScript, which holds a job's input and output as text. */
const THREAD_HEAP_MB = 256;

interface Pending {
  resolve(outcome: Outcome): void;
  reject(error: Error): void;
  /** Set once the program runs. A real timer: it guards the processor, so it must not follow a clock that can jump. */
  timer?: NodeJS.Timeout;
}

export class SandboxThread {
  private readonly worker: Worker;
  private pending: Pending | undefined;
  private ending: Promise<unknown> | undefined;

  constructor(private readonly limits: SandboxLimits) {
    this.worker = new Worker(new URL('./thread/main.js', import.meta.url), {
      workerData: limits,
      env: {},
      execArgv: [],
      // An interpreter that aborts writes to these streams, which would corrupt the log.
      stdout: true,
      stderr: true,
      resourceLimits: { stackSizeMb: THREAD_STACK_MB, maxOldGenerationSizeMb: THREAD_HEAP_MB },
    });
    this.worker.on('message', (report: Report) => this.receive(report));
    this.worker.on('error', (error) => this.crashed(error));
    this.worker.on('exit', () => this.crashed(new Error('it ended')));
  }

  get usable(): boolean {
    return this.ending === undefined;
  }

  /** Rejects only when the job is not at fault. */
  run(job: Job): Promise<Outcome> {
    return new Promise((resolve, reject) => {
      this.pending = { resolve, reject };
      this.worker.postMessage(job);
    });
  }

  async end(): Promise<void> {
    this.take()?.reject(new Unavailable('The sandbox has stopped'));
    this.ending ??= this.worker.terminate();
    await this.ending;
  }

  private receive(report: Report): void {
    if (report.state === 'done') this.settle(report.outcome, report.spent);
    else if (this.pending) this.pending.timer = setTimeout(() => this.overran(), this.limits.time);
  }

  /** Timers come before messages, so after a stall of the main thread a finished job may still be in the port. */
  private overran(): void {
    const late = this.pending;
    setImmediate(() => {
      if (this.pending === late)
        this.settle({ error: `The script ran for more than ${this.limits.time / SECOND} s` }, true);
    });
  }

  private crashed(error: unknown): void {
    if (!this.pending?.timer) this.take()?.reject(new Unavailable(`A sandbox thread failed: ${messageOf(error)}`));
    const outOfMemory = codeOf(error) === 'ERR_WORKER_OUT_OF_MEMORY';
    this.settle({ error: outOfMemory ? 'It ran out of memory' : `The interpreter gave up: ${messageOf(error)}` }, true);
  }

  private settle(outcome: Outcome, spent: boolean): void {
    this.take()?.resolve(outcome);
    if (spent) void this.end();
  }

  private take(): Pending | undefined {
    const { pending } = this;
    this.pending = undefined;
    clearTimeout(pending?.timer);
    return pending;
  }
}
