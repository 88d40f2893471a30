/**
 * The last resort for a start that no look-up shows: lists the runs of its name from Conductor's store, which also has
 * those that never reached the index. Conductor reads every run of that name and day for this, so the answer is shared
 * and is asked for only once the settling time is over. It can find a workflow, and never proves that there is none.
 */

import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { MINUTE, SECOND } from '../common/clock.js';
import type { Call, ConductorClient } from './client.js';
import { isSuccess, jsonOf } from './replies.js';
import { hasMarks, type StartMarks } from './start-marks.js';
import type { WorkflowOutline, Workflows } from './workflows.js';

const MOST_RUNS = 2000;
const SHARED_FOR = 5 * SECOND;

const idList = z.array(z.string());
const definition = z.object({ version: z.number() });

export class StoreScan {
  private readonly scans = new LRUCache<string, Promise<WorkflowOutline[]>>({ max: 20 });

  constructor(
    private readonly client: ConductorClient,
    private readonly workflows: Workflows,
  ) {}

  async find(marks: StartMarks): Promise<string | undefined> {
    const minute = Math.floor(marks.sentAt / MINUTE) * MINUTE;
    const key = JSON.stringify([marks.workflowName, marks.version, minute]);
    let scan = this.scans.get(key);
    if (!scan) {
      scan = this.scan(marks, minute).finally(() => setTimeout(() => this.scans.delete(key), SHARED_FOR).unref());
      this.scans.set(key, scan);
    }
    return (await scan).find((run) => hasMarks(run, marks))?.workflowId;
  }

  /** Oldest first, and with no more of each input than its mark. */
  private async scan({ workflowName, version }: StartMarks, minute: number): Promise<WorkflowOutline[]> {
    const name = encodeURIComponent(workflowName);
    const { from, before } = this.client.server.availability.serverTimesAround(minute);
    const latest = async () => (await this.tryOnce({ path: `/metadata/workflow/${name}` }, definition))?.version;
    const query = { version: version ?? (await latest()) ?? 1, startTime: from, endTime: before + MINUTE };
    const ids = (await this.tryOnce({ path: `/workflow/running/${name}`, query }, idList)) ?? [];
    const runs: WorkflowOutline[] = [];
    for (const id of ids.length <= MOST_RUNS ? ids : []) {
      const run = await this.workflows.outline(id);
      if (run) runs.push({ ...run, input: { _executionId: run.input?._executionId } });
    }
    return runs.sort((a, b) => (a.startTime ?? 0) - (b.startTime ?? 0));
  }

  private async tryOnce<Body>(call: Omit<Call, 'operation'>, schema: z.ZodType<Body>): Promise<Body | undefined> {
    const exchanged = await this.client.send({ operation: 'list', ...call });
    return exchanged.kind === 'reply' && isSuccess(exchanged) ? schema.safeParse(jsonOf(exchanged)).data : undefined;
  }
}
