/**
 * What has become of many workflows on the attached server. A long list of routine checks goes to its search, a hundred
 * at a time. The index may lag, so the store is read for every failure, revival or absence, and for a sample of the rest.
 */

import { randomInt } from 'node:crypto';
import pLimit from 'p-limit';
import { z } from 'zod';
import { batchesOf } from '../common/batches.js';
import { Unavailable } from '../common/errors.js';
import type { ReportRequest, WorkflowReport } from '../scheduler/workflow-starter.js';
import { ALL_TIME, type Hit, isSearchable, oneOf, type Search, unlessUnsupported } from './search.js';
import type { WorkflowOutline, Workflows } from './workflows.js';

/** Half of the connections, so that one long list leaves room for another. */
const READS_AT_ONCE = 4;
/** Up to this many workflows are simply read, and this many of a longer list whatever the index says. */
const READ_ANYWAY = 10;
/** Their ids keep the query within the 8 KB that Conductor allows a request's head. */
const SEARCHED_AT_ONCE = 100;
const NO_WORKFLOW = '00000000-0000-0000-0000-000000000000';

const UNSUCCESSFUL = ['FAILED', 'FAILED_WITH_TERMINAL_ERROR', 'TIMED_OUT'];
const withTasks = z.object({
  tasks: z.array(
    z.object({ taskDefName: z.string(), taskType: z.string(), status: z.string(), retried: z.boolean().nullish() }),
  ),
});

export class Reports {
  constructor(
    private readonly workflows: Workflows,
    private readonly search: Search,
  ) {}

  async read(given: readonly ReportRequest[]): Promise<Map<string, WorkflowReport>> {
    const requests = [...new Map(given.map((request) => [request.workflowId, request])).values()];
    const reports = await this.fromIndex(
      requests.filter(({ workflowId, lastStatus }) => lastStatus && isSearchable(workflowId)),
    );
    const limit = pLimit(READS_AT_ONCE);
    const readOne = async (request: ReportRequest): Promise<void> => {
      const report = await this.fromStore(request);
      if (report) reports.set(request.workflowId, report);
    };
    const unanswered = requests.filter(({ workflowId }) => !reports.has(workflowId));
    await Promise.all(unanswered.map((request) => limit(readOne, request))).finally(() => limit.clearQueue());
    return reports;
  }

  private async fromIndex(requests: readonly ReportRequest[]): Promise<Map<string, WorkflowReport>> {
    const reports = new Map<string, WorkflowReport>();
    if (requests.length <= READ_ANYWAY) return reports;
    const unchanged: string[] = [];
    for (const batch of batchesOf(requests, { rows: SEARCHED_AT_ONCE })) {
      const hits = await this.hitsFor(batch.map(({ workflowId }) => workflowId));
      for (const { workflowId, lastStatus } of batch) {
        const hit = hits.get(workflowId);
        if (lastStatus && hit?.status === lastStatus) {
          reports.set(workflowId, { status: lastStatus });
          unchanged.push(workflowId);
        } else if (lastStatus === 'RUNNING' && hit?.status === 'COMPLETED' && hit.endTime) {
          reports.set(workflowId, { status: 'COMPLETED', endTime: hit.endTime });
        }
      }
    }
    for (let count = 0; count < READ_ANYWAY && unchanged.length > 0; count++) {
      for (const workflowId of unchanged.splice(randomInt(unchanged.length), 1)) reports.delete(workflowId);
    }
    return reports;
  }

  private async hitsFor(ids: readonly string[]): Promise<Map<string, Hit>> {
    const filter = { clauses: [oneOf('workflowId', ids)] };
    const page = await this.search.page(filter, ALL_TIME, { size: ids.length }).catch(unlessUnsupported);
    return new Map(page?.results.map((hit) => [hit.workflowId, hit]));
  }

  /** One workflow that a working store cannot read counts as unchanged or running, and does not hold up the rest. */
  private async fromStore({ workflowId, lastStatus = 'RUNNING' }: ReportRequest): Promise<WorkflowReport | undefined> {
    try {
      const workflow = await this.workflows.outline(workflowId);
      if (!workflow) return undefined;
      const { status, endTime, reasonForIncompletion } = workflow;
      const failedTask = status === lastStatus ? undefined : await this.failedTaskOf(workflow);
      return { status, endTime: endTime || undefined, reason: reasonForIncompletion ?? undefined, failedTask };
    } catch (error) {
      if (error instanceof Unavailable) throw error;
      await this.workflows.outline(NO_WORKFLOW); // Throws when the fault is the whole store's.
      return { status: lastStatus };
    }
  }

  /** Conductor's list of names leaves out a task that timed out, and includes one that succeeded when it was retried. */
  private async failedTaskOf(workflow: WorkflowOutline): Promise<string | undefined> {
    const names = workflow.failedTaskNames ?? workflow.failedReferenceTaskNames ?? [];
    if (workflow.status !== 'TIMED_OUT' && names.length <= 1) return names[0];
    const whole = withTasks.safeParse(await this.workflows.withTasks(workflow.workflowId).catch(() => undefined)).data;
    if (!whole) return names[0];
    const isCause = ({ status, retried, taskType }: (typeof whole.tasks)[number]): boolean =>
      UNSUCCESSFUL.includes(status) && !retried && taskType !== 'JOIN';
    return whole.tasks.findLast(isCause)?.taskDefName;
  }
}
