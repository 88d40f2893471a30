/** Hands out queued tasks within one transaction, as far as their definitions' limits allow. */

import type { Decider } from '../decider/decider.js';
import { type Limits, limitsOf } from '../decider/limits.js';
import { claim } from '../decider/replies.js';
import type { TaskKey } from '../model/ids.js';
import type { TaskState } from '../model/state.js';
import type { UnitOfWork } from './unit-of-work.js';

export const MAX_CLAIMED_AT_ONCE = 1000;

export interface TaskRequest {
  queue: string;
  count: number;
  workerId?: string;
  /** Milliseconds, for a job. */
  lease?: number;
}

export interface Claimed {
  decider: Decider;
  task: TaskState;
}

interface Quota {
  limits: Limits;
  capacityLeft: number;
  taken: number;
}

export class Claims {
  private readonly quotas = new Map<string, Quota>();

  /** Each list of candidates is in reverse queue order. */
  private constructor(
    private readonly work: UnitOfWork,
    private readonly candidates: Map<string, TaskKey[]>,
  ) {}

  /** Reads the head of each queue once for all requests. Call it after locking the workflows that operations name. */
  static async prepare(work: UnitOfWork, requests: readonly TaskRequest[]): Promise<Claims> {
    const wanted = new Map<string, number>();
    for (const { queue, count } of requests) wanted.set(queue, (wanted.get(queue) ?? 0) + count);
    const candidates = new Map<string, TaskKey[]>();
    for (const [queue, count] of wanted) {
      candidates.set(queue, (await work.tx.head(queue, Math.min(count, MAX_CLAIMED_AT_ONCE))).reverse());
    }
    return new Claims(work, candidates);
  }

  workflowIds(): string[] {
    return [...this.candidates.values()].flat().map(({ workflowId }) => workflowId);
  }

  async take({ queue, count, workerId, lease }: TaskRequest): Promise<Claimed[]> {
    const candidates = this.candidates.get(queue) ?? [];
    const claimed: Claimed[] = [];
    while (claimed.length < count) {
      const key = candidates.pop();
      if (!key) break;
      const decider = await this.work.find(key.workflowId);
      const task = decider?.execution.task(key.seq);
      if (!decider || task?.queue !== queue || !(await this.admits(task))) continue;
      claim(decider, task, workerId, lease);
      claimed.push({ decider, task });
    }
    return claimed;
  }

  async record(): Promise<void> {
    for (const { limits, taken } of this.quotas.values()) {
      if (limits.perWindow > 0 && taken > 0) await this.work.tx.noteAdmitted(limits, this.work.environment.now, taken);
    }
  }

  private async admits(task: TaskState): Promise<boolean> {
    const limits = limitsOf(task);
    if (!limits) return true;
    const { tx, environment } = this.work;
    const quota = this.quotas.get(limits.name) ?? { limits, capacityLeft: await tx.capacityLeft(limits, environment.now), taken: 0 };
    this.quotas.set(limits.name, quota);
    if (quota.taken >= quota.capacityLeft) return false;
    quota.taken++;
    return true;
  }
}
