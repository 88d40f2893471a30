/** What became of slots, in the shapes of Conductor's records. `runs.ts` has the run history's own. */

import { type Batches, collect, collectPage, type StreamedPage } from '../../common/lists.js';
import type { Page } from '../../wire/replies.js';
import type { ScheduledRun } from '../../wire/runs.js';
import type { ExecutionRecord, ScheduleOverview, SlotRecord } from '../../wire/schedule-history.js';
import type { Detail, ScheduleSearch } from '../catalog.js';
import { isUnchecked } from '../history/outcomes.js';
import type { HistoryRow } from '../history/row.js';
import { groupByKey } from '../model.js';
import type { WorkflowStarter } from '../workflow-starter.js';
import type { Context } from './context.js';
import { historyOf, withPauses } from './history-of.js';
import { type LatestRuns, overviewOf } from './overview.js';
import { type RecordQuery, searchRecords, withRequests } from './record-search.js';
import { showRecord, showRun } from './slot-records.js';

/** The runs of one reply whose status is asked of the engine, which alone can tell RUNNING from PAUSED. */
const MOST_LIVE_STATUSES = 20;

export class Timeline {
  constructor(
    private readonly context: Context,
    private readonly starter: WorkflowStarter,
  ) {}

  /** Only the three states that Conductor's clients know. */
  async searchExecutions(query: RecordQuery): Promise<Page<ExecutionRecord>> {
    return collectPage(await this.streamSearch(query));
  }

  streamSearch(query: RecordQuery, signal?: AbortSignal): Promise<StreamedPage<ExecutionRecord>> {
    return searchRecords(this.context, query, signal);
  }

  /** History outlives its schedule, so only a name with neither is not found. */
  async executions(name: string, limit: number): Promise<SlotRecord[]> {
    return collect(await this.streamExecutions(name, limit));
  }

  async streamExecutions(name: string, limit: number, signal?: AbortSignal): Promise<Batches<SlotRecord>> {
    const { key, entry } = await historyOf(this.context, name);
    const stored = await this.context.history.page({ orgId: key.orgId, schedule: key, limit }, signal);
    const rows = withPauses(this.context, entry ? [entry] : [], stored).slice(0, limit);
    return withRequests(this.context, await this.recordsOf(rows));
  }

  async overview(search: ScheduleSearch): Promise<Page<ScheduleOverview>> {
    return collectPage(await this.streamOverview(search, 'whole'));
  }

  streamOverview(
    search: ScheduleSearch,
    detail: Detail,
    signal?: AbortSignal,
  ): Promise<StreamedPage<ScheduleOverview>> {
    return overviewOf(this.context, (names, limit) => this.latest(names, limit), search, detail, signal);
  }

  /** Sets each record's `workflowStatus` to what the engine says now. While the engine is away, they stay as they are. */
  async addStatuses(records: readonly SlotRecord[]): Promise<void> {
    const ids = records.flatMap(({ workflowId }) => workflowId ?? []);
    const statuses = ids.length > 0 ? await this.starter.statuses(ids).catch(() => undefined) : undefined;
    if (!statuses) return;
    for (const record of records)
      record.workflowStatus = record.workflowId ? statuses.get(record.workflowId) : undefined;
  }

  private async recordsOf(rows: readonly HistoryRow[]): Promise<SlotRecord[]> {
    const records = rows.map(showRecord);
    const mayDiffer = rows.map((row) => row.state === 'running' || isUnchecked(row));
    await this.addStatuses(records.filter((_, index) => mayDiffer[index]).slice(0, MOST_LIVE_STATUSES));
    return records;
  }

  private async latest(names: readonly string[], limit: number): ReturnType<LatestRuns> {
    const { catalog, history, org } = this.context;
    const { entries, unreadable } = await catalog.summaries(org.getOrgId(), names);
    const keys = [...entries, ...unreadable.map((row) => ({ ...row, incarnation: row.incarnation ?? '' }))];
    const all = withPauses(this.context, entries, await history.latest(keys, limit));
    const rows = [...groupByKey(all).values()].flatMap((own) => own.slice(0, limit));
    const latest = new Map<string, { lastOutcomes: SlotRecord[]; lastRuns: ScheduledRun[] }>();
    for (const name of names) latest.set(name, { lastOutcomes: [], lastRuns: [] });
    for (const row of rows) latest.get(row.scheduleName)?.lastRuns.push(showRun(row));
    for (const record of await this.recordsOf(rows)) latest.get(record.scheduleName)?.lastOutcomes.push(record);
    return latest;
  }
}
