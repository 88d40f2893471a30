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
  /** A workflow whose lock to wait for. The tasks of other locked workflows are skipped. */
  waitFor?: string;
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
    const claims = new Claims(work, candidates);
    await claims.lockLimits([...candidates.values()].flat());
    return claims;
  }

  async take({ queue, count, workerId, lease }: TaskRequest): Promise<Claimed[]> {
    const candidates = this.candidates.get(queue) ?? [];
    const claimed: Claimed[] = [];
    while (claimed.length < count) {
      const key = candidates.pop();
      if (!key) break;
      const decider = await this.work.find(key.workflowId);
      const task = decider?.execution.task(key.seq);
      if (!decider || task?.queue !== queue || !this.admits(task)) continue;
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

  private async lockLimits(keys: readonly TaskKey[]): Promise<void> {
    const { work } = this;
    await work.load(keys.map(({ workflowId }) => workflowId));
    const byName = new Map<string, Limits>();
    for (const { workflowId, seq } of keys) {
      const task = (await work.find(workflowId))?.execution.task(seq);
      const limits = task && limitsOf(task);
      if (limits && !byName.has(limits.name)) byName.set(limits.name, limits);
    }
    for (const [name, limits] of [...byName].sort(([a], [b]) => (a < b ? -1 : 1))) {
      const capacityLeft = await work.tx.capacityLeft(limits, work.environment.now);
      this.quotas.set(name, { limits, capacityLeft, taken: 0 });
    }
  }

  private admits(task: TaskState): boolean {
    const limits = limitsOf(task);
    if (!limits) return true;
    const quota = this.quotas.get(limits.name);
    if (!quota || quota.taken >= quota.capacityLeft) return false;
    quota.taken++;
    return true;
  }
}
