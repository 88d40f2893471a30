/** Wakes workflows whose stored time has come. Every node runs one; a workflow that another has woken is left alone. */

import { type Clock, MINUTE } from '../../common/clock.js';
import { Unavailable } from '../../common/errors.js';
import { Loop } from '../../common/lifecycle.js';
import type { Log } from '../../common/log.js';
import { FAR_AHEAD, fireTimers } from '../decider/timers.js';
import type { Execution } from '../model/execution.js';
import { DamagedWorkflow, type ExecutionStore } from '../store.js';
import type { Commits } from './commits.js';

const WOKEN_AT_ONCE = 200;

export interface TimerOptions {
  store: ExecutionStore;
  commits: Commits;
  clock: Clock;
  log: Log;
  /** The longest sleep, after which it finds the timers that other nodes have set. */
  interval: number;
}

export class TimerLoop {
  readonly loop: Loop;
  private sleepsUntil = Number.POSITIVE_INFINITY;
  private wasClockCorrected = false;

  constructor(private readonly options: TimerOptions) {
    this.loop = new Loop({ name: 'engine-timers', clock: options.clock, log: options.log, tick: () => this.tick() });
  }

  notice(executions: readonly Execution[]): void {
    if (executions.some(({ workflow: { wakeAt } }) => wakeAt !== undefined && wakeAt < this.sleepsUntil))
      this.loop.wake();
  }

  /** Wakes the workflows whose timers were set while the clock was ahead. `fireTimers` sets those again. */
  noteClockCorrection(): void {
    this.wasClockCorrected = true;
    this.loop.wake();
  }

  private async tick(): Promise<number> {
    const { store, clock, interval } = this.options;
    if (this.wasClockCorrected) {
      const ahead = await store.sleepingSince(clock.now() + FAR_AHEAD, WOKEN_AT_ONCE);
      for (const id of ahead) await store.setWakeTime(id, clock.now());
      this.wasClockCorrected = ahead.length > 0;
      return 0;
    }
    this.sleepsUntil = clock.now() + interval;
    const [first] = await store.nextToWake(1);
    const now = clock.now();
    if (!first || first.wakeAt > now) {
      this.sleepsUntil = Math.min(first?.wakeAt ?? this.sleepsUntil, this.sleepsUntil);
      return this.sleepsUntil - now;
    }
    const due = (await store.nextToWake(WOKEN_AT_ONCE)).filter(({ wakeAt }) => wakeAt <= now);
    await Promise.all(due.map(({ id }) => this.wake(id)));
    return 0;
  }

  private async wake(workflowId: string): Promise<void> {
    const { store, commits, clock, log } = this.options;
    try {
      await commits.share({
        workflowId,
        async apply(work) {
          const decider = await work.find(workflowId);
          if (!decider || (decider.execution.workflow.wakeAt ?? Number.POSITIVE_INFINITY) > decider.now) return;
          fireTimers(decider);
          await work.settle(decider);
        },
      });
    } catch (error) {
      if (error instanceof Unavailable) throw error;
      if (error instanceof DamagedWorkflow) await commits.quarantine(error);
      else
        log.error({ workflowId, err: error }, 'The timers of a workflow could not be processed. Retrying in a minute');
      await store.setWakeTime(workflowId, clock.now() + MINUTE);
    }
  }
}
