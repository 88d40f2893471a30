/** Finds and shows workflows. It changes nothing and takes no lock. */

import { batchesOf } from '../common/batches.js';
import { Refusal } from '../common/errors.js';
import { giveWay } from '../common/give-way.js';
import type { JsonObject } from '../common/json.js';
import type { Page } from '../wire/replies.js';
import type { WorkflowStatus } from '../wire/start-request.js';
import type { Task, TaskStatus, Workflow, WorkflowSummary } from '../wire/workflow.js';
import { javaText } from './expressions/index.js';
import type { WorkflowState } from './model/state.js';
import { taskView, workflowView } from './model/views.js';
import { noSuchWorkflow } from './running/unit-of-work.js';
import { type SearchRequest, searchFrom } from './search-request.js';
import { DamagedWorkflow, type Filter, type WorkflowReader } from './store.js';

const MAX_CORRELATED = 1000;
const MAX_CORRELATED_BYTES = 100_000_000;
const MAX_RUNNING_LISTED = 100_000;
const MAX_SUMMARY_TEXT = 10_000;
const READ_AT_ONCE = 100;

const UNFINISHED: Filter = { field: 'status', operator: 'IN', values: ['RUNNING', 'PAUSED'] };

const iso = (time: number): string => new Date(time).toISOString();

function excerpt(value: JsonObject | undefined): string {
  const text = javaText(value ?? {});
  // A slice would keep the whole text in memory, so it is copied.
  return text.length > MAX_SUMMARY_TEXT ? structuredClone(`${text.slice(0, MAX_SUMMARY_TEXT)}…`) : text;
}

function summaryOf(workflow: WorkflowState): WorkflowSummary {
  const { startTime, endTime } = workflow;
  return {
    workflowId: workflow.id,
    workflowType: workflow.name,
    version: workflow.version,
    status: workflow.status,
    correlationId: workflow.correlationId,
    parentWorkflowId: workflow.parentId ?? '',
    startTime: iso(startTime),
    updateTime: iso(workflow.updateTime),
    endTime: endTime === undefined ? undefined : iso(endTime),
    executionTime: (endTime ?? startTime) - startTime,
    input: excerpt(workflow.input),
    output: excerpt(workflow.output),
    reasonForIncompletion: workflow.reason,
    failedReferenceTaskNames: workflow.failedRefs?.join(',') ?? '',
    failedTaskNames: workflow.failedNames ?? [],
    priority: workflow.priority ?? 0,
  };
}

type Read<View> = (ids: readonly string[]) => Promise<View[]>;

/** One damaged workflow must not hide a whole page of others. */
async function readUndamaged<View>(ids: readonly string[], read: Read<View>): Promise<View[]> {
  try {
    return await read(ids);
  } catch (error) {
    if (!(error instanceof DamagedWorkflow)) throw error;
    const others = ids.filter((id) => id !== error.workflowId);
    return readUndamaged(others, read);
  }
}

export class WorkflowQueries {
  constructor(private readonly reader: WorkflowReader) {}

  async get(id: string, withTasks: boolean): Promise<Workflow> {
    const [execution] = await this.reader.read([id], withTasks);
    if (!execution) throw noSuchWorkflow(id);
    return workflowView(execution);
  }

  /** In the order of scheduling. With no `statuses`, tasks of every status. */
  async tasks(id: string, statuses: readonly TaskStatus[], start: number, count: number): Promise<Page<Task>> {
    const [execution] = await this.reader.read([id], true);
    if (!execution) throw noSuchWorkflow(id);
    const all = [...execution.tasks.values()].filter(
      ({ status }) => statuses.length === 0 || statuses.includes(status),
    );
    return { totalHits: all.length, results: all.slice(start, start + count).map((task) => taskView(execution, task)) };
  }

  statuses(ids: readonly string[]): Promise<Map<string, WorkflowStatus>> {
    return this.reader.statuses(ids);
  }

  /** The ids in groups whose workflows fit in memory together. */
  async batches(ids: readonly string[], withTasks: boolean, most?: number): Promise<string[][]> {
    const sizes = await this.reader.sizes(ids, withTasks);
    return [...batchesOf(ids, { rows: most, bytesOf: (id) => sizes.get(id) ?? 0 })];
  }

  async search(request: SearchRequest, withPayloads: boolean, signal: AbortSignal): Promise<Page<WorkflowSummary>> {
    const { totalHits, results } = await this.reader.search(searchFrom(request), signal);
    const read = async (ids: readonly string[]): Promise<WorkflowSummary[]> =>
      withPayloads
        ? (await this.reader.read(ids, false)).map(({ workflow }) => summaryOf(workflow))
        : (await this.reader.summaries(ids)).map((workflow) => ({ ...summaryOf(workflow), input: '', output: '' }));
    return { totalHits, results: await this.readInBatches(results, false, read) };
  }

  /** Oldest first. */
  async correlated(
    name: string,
    correlationIds: string[],
    includeClosed: boolean,
    withTasks: boolean,
  ): Promise<Workflow[]> {
    const filters: Filter[] = [
      { field: 'correlationId', operator: 'IN', values: correlationIds },
      { field: 'workflowType', operator: '=', values: [name] },
      ...(includeClosed ? [] : [UNFINISHED]),
    ];
    return this.getMany(await this.all(filters, MAX_CORRELATED), withTasks);
  }

  /** In the order of `ids`. Unknown and damaged workflows are left out. */
  async getMany(ids: readonly string[], withTasks: boolean): Promise<Workflow[]> {
    const bytes = [...(await this.reader.sizes(ids, withTasks)).values()].reduce((sum, size) => sum + size, 0);
    if (ids.length > 1 && bytes > MAX_CORRELATED_BYTES) {
      const excess = `${ids.length} workflows of ${bytes} bytes match, and at most ${MAX_CORRELATED_BYTES} are listed`;
      throw new Refusal(400, `${excess}; page through /api/workflow/search`);
    }
    return this.readInBatches(ids, withTasks, async (some) =>
      (await this.reader.read(some, withTasks)).map(workflowView),
    );
  }

  /** Ids, oldest first. Without a version, of every version. */
  running(name: string, version: number | undefined, from = 0, to = Number.MAX_SAFE_INTEGER): Promise<string[]> {
    const filters: Filter[] = [
      UNFINISHED,
      { field: 'workflowType', operator: '=', values: [name] },
      { field: 'startTime', operator: '>=', values: [from] },
      { field: 'startTime', operator: '<=', values: [to] },
    ];
    if (version !== undefined) filters.push({ field: 'version', operator: '=', values: [version] });
    return this.all(filters, MAX_RUNNING_LISTED);
  }

  private async all(filters: Filter[], size: number): Promise<string[]> {
    const { totalHits, results } = await this.reader.search({
      filters,
      order: [{ field: 'startTime', descending: false }],
      start: 0,
      size,
    });
    if (totalHits <= size) return results;
    throw new Refusal(
      400,
      `${totalHits} workflows match, and at most ${size} are listed; page through /api/workflow/search`,
    );
  }

  /** Reads in batches, so that a long page neither fills the memory nor delays a slot. */
  private async readInBatches<View>(ids: readonly string[], withTasks: boolean, read: Read<View>): Promise<View[]> {
    const views: View[] = [];
    for (const batch of await this.batches(ids, withTasks, READ_AT_ONCE)) {
      if (views.length > 0) await giveWay();
      views.push(...(await readUndamaged(batch, read)));
    }
    return views;
  }
}
