/** What became of slots, and so why a schedule did or did not run. */

import { collectPage, type StreamedPage } from '../../common/lists.js';
import type { Page } from '../../wire/replies.js';
import type { ExecutionRecord, ScheduleOverview, SlotRecord } from '../../wire/schedule-history.js';
import type { Detail, ScheduleSearch } from '../catalog.js';
import type { Entry, Skip } from '../model.js';
import { recordPausedSlots } from '../plan/due-slots.js';
import { Calendars } from '../plan/excluded-days.js';
import { SchedulePlan } from '../plan/schedule-plan.js';
import type { WorkflowStarter } from '../workflow-starter.js';
import { type Context, keyFor, noSuchSchedule } from './context.js';
import { overviewOf } from './overview.js';
import { type RecordQuery, searchRecords } from './record-search.js';
import { newestFirst, showRecord, showSkip, showWaiting } from './slot-records.js';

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
    const records = (await this.latest([name], limit)).get(name) ?? [];
    const { dao, org } = this.context;
    if (records.length === 0 && !(await dao.findScheduleByName(org.getOrgId(), name))) throw noSuchSchedule(name);
    return records;
  }

  async overview(search: ScheduleSearch): Promise<Page<ScheduleOverview>> {
    return collectPage(await this.streamOverview(search, 'whole'));
  }

  streamOverview(
    search: ScheduleSearch,
    detail: Detail,
    signal?: AbortSignal,
  ): Promise<StreamedPage<ScheduleOverview>> {
    return overviewOf(this.context, this, search, detail, signal);
  }

  /** History can be read while the engine is away; it then goes without statuses. */
  async addStatuses(records: readonly SlotRecord[]): Promise<void> {
    const ids = records.flatMap(({ workflowId }) => workflowId ?? []);
    const statuses = ids.length > 0 ? await this.starter.statuses(ids).catch(() => undefined) : undefined;
    for (const record of records)
      record.workflowStatus = record.workflowId ? statuses?.get(record.workflowId) : undefined;
  }

  async latest(names: readonly string[], limit: number): Promise<Map<string, SlotRecord[]>> {
    const { queue, history, org } = this.context;
    const { entries } = await queue.entries(names.map((name) => keyFor(this.context, name)));
    const waiting = await queue.waitingSlots(entries.filter(({ notes }) => notes.waiting));
    const { records, skips } = await history.latest(org.getOrgId(), names, limit);
    // A slot that moved on between two reads is shown as what it became.
    const shown = [
      ...waiting.map(showWaiting),
      ...records.map(showRecord),
      ...[...skips, ...this.pausedSoFar(entries)].map(showSkip),
    ];
    const byName = new Map(names.map((name): [string, SlotRecord[]] => [name, []]));
    for (const record of [...new Map(shown.map((record) => [record.executionId, record])).values()].sort(newestFirst)) {
      const ofSchedule = byName.get(record.scheduleName);
      if (ofSchedule && ofSchedule.length < limit) ofSchedule.push(record);
    }
    await this.addStatuses([...byName.values()].flat());
    return byName;
  }

  /** A pause's slots are stored when it ends. Until then they are worked out. */
  private pausedSoFar(entries: readonly Entry[]): Skip[] {
    const plan = this.context.planner.draft(new Calendars());
    for (const entry of entries.filter(({ schedule }) => schedule.paused)) {
      const end = (entry.schedule.pausedUntil ?? Number.POSITIVE_INFINITY) - 1;
      recordPausedSlots(new SchedulePlan(plan, entry), Math.min(plan.now, end));
    }
    return [...plan.skips.values()];
  }
}
