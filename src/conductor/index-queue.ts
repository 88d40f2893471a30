/**
 * Keeps deletes within what Conductor's index can follow. For each deleted workflow Conductor queues one index job, and
 * one more for each task. When that queue is full it discards the job, and the entry stays searchable for ever. So a
 * delete waits until enough entries of earlier deletes have been seen to go.
 */

import { setTimeout as pause } from 'node:timers/promises';
import pLimit from 'p-limit';
import { batchesOf } from '../common/batches.js';
import { SECOND } from '../common/clock.js';
import { messageOf, Unavailable } from '../common/errors.js';
import { backoff } from '../common/lifecycle.js';
import type { Log } from '../common/log.js';
import type { IndexEntries, IndexQueue, LeftInIndex } from '../retention/history.js';
import { NoRoute } from './client.js';
import { isSearchable, type Search, unlessUnsupported } from './search.js';

/** Keeps a query well within the 8 KB that Conductor allows for a request's head. */
const IDS_IN_A_QUERY = { rows: 100 };
/** When no entry has gone for this long, the rest are taken to be left for good. */
const PATIENCE = 10 * SECOND;
/** After that has happened, until entries go again: a server that never removes any must not stall the cleaner. */
const SHORT_PATIENCE = 2 * SECOND;
const MOST_EXAMPLES = 20;

interface Pending {
  workflowId: string;
  workflowIsListed: boolean;
  taskIds: string[];
}

const jobsOf = ({ workflowIsListed, taskIds }: Pending): number => Number(workflowIsListed) + taskIds.length;
const nothingLeft = (): LeftInIndex => ({ workflows: 0, tasks: 0, workflowIds: [] });

async function listedAmong(ids: readonly string[], list: (some: string[]) => Promise<string[]>): Promise<Set<string>> {
  const listed: string[] = [];
  for (const some of batchesOf(ids.filter(isSearchable), IDS_IN_A_QUERY)) listed.push(...(await list([...some])));
  return new Set(listed);
}

export class ConductorIndexQueue implements IndexQueue {
  private pending: Pending[] = [];
  /** The jobs of the deletes that are being sent. */
  private reserved = 0;
  private left = nothingLeft();
  private patience = PATIENCE;
  private readonly oneAtATime = pLimit(1);

  constructor(
    private readonly search: Search,
    private readonly size: number,
    private readonly log: Log,
  ) {}

  async paced(taskCount: number, remove: () => Promise<IndexEntries | undefined>): Promise<void> {
    const jobs = Math.min(taskCount + 1, this.size);
    await this.oneAtATime(async () => {
      await this.waitUntil(() => this.queued() + this.reserved + jobs <= this.size);
      this.reserved += jobs;
    });
    try {
      const entries = await remove();
      if (entries) this.pending.push({ ...entries, workflowIsListed: true });
    } finally {
      this.reserved -= jobs;
    }
  }

  takeLeftovers(): Promise<LeftInIndex> {
    return this.oneAtATime(async () => {
      await this.waitUntil(() => this.pending.length === 0);
      const { left } = this;
      this.left = nothingLeft();
      return left;
    });
  }

  private queued(): number {
    return this.pending.reduce((sum, one) => sum + jobsOf(one), 0);
  }

  private async waitUntil(isDone: () => boolean): Promise<void> {
    let [progressAt, looks] = [performance.now(), 0];
    while (!isDone()) {
      if (this.pending.length === 0 || (await this.dropThoseGone())) [progressAt, looks] = [performance.now(), 0];
      else if (performance.now() - progressAt > this.patience) this.giveUp();
      if (!isDone()) await pause(backoff(++looks, 50, 200));
    }
  }

  /** Says whether any entry has gone. */
  private async dropThoseGone(): Promise<boolean> {
    const asked = [...this.pending];
    const workflowIds = asked.filter((one) => one.workflowIsListed).map((one) => one.workflowId);
    const workflows = await listedAmong(workflowIds, (ids) => this.search.listedWorkflows(ids)).catch(indexIsDown);
    // Not every server has a task search. The workflows' own entries then set the pace.
    const taskIds = asked.flatMap((one) => one.taskIds);
    const tasks = await listedAmong(taskIds, (ids) => this.search.listedTasks(ids)).catch(unlessUnsupported);
    const before = this.queued();
    for (const one of asked) {
      one.workflowIsListed = workflows?.has(one.workflowId) ?? false;
      one.taskIds = one.taskIds.filter((id) => tasks?.has(id));
    }
    if (asked.some((one) => jobsOf(one) === 0)) this.patience = PATIENCE;
    this.pending = this.pending.filter((one) => jobsOf(one) > 0);
    return this.queued() < before;
  }

  private giveUp(): void {
    const workflowIds = this.pending.map((one) => one.workflowId);
    const workflows = this.pending.filter((one) => one.workflowIsListed).length;
    const tasks = this.queued() - workflows;
    this.log.warn({ workflowIds, workflows, tasks }, "Entries of deleted workflows are still in Conductor's index");
    this.left = {
      workflows: this.left.workflows + workflows,
      tasks: this.left.tasks + tasks,
      workflowIds: [...this.left.workflowIds, ...workflowIds].slice(0, MOST_EXAMPLES),
    };
    this.pending = [];
    this.patience = SHORT_PATIENCE;
  }
}

/** Deleting while the index is down would leave every entry behind. */
function indexIsDown(error: unknown): undefined {
  if (error instanceof NoRoute) return undefined;
  if (error instanceof Unavailable) throw error;
  throw new Unavailable(`Deleting has stopped, because Conductor's index does not answer: ${messageOf(error)}`);
}
