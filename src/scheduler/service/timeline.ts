/** What became of slots, and so why a schedule did or did not run. */

import type { Page } from '../../wire/replies.js';
import type { Schedule } from '../../wire/schedule.js';
import type { ExecutionRecord, ScheduleOverview, ScheduleState, SlotRecord } from '../../wire/schedule-history.js';
import type { ScheduleSearch } from '../catalog.js';
import type { Entry, Skip } from '../model.js';
import { recordPausedSlots } from '../plan/due-slots.js';
import { Calendars } from '../plan/excluded-days.js';
import { SchedulePlan } from '../plan/schedule-plan.js';
import type { WorkflowStarter } from '../workflow-starter.js';
import { type Context, keyFor, noSuchSchedule } from './context.js';
import { describeTiming } from './forecast.js';
import { present } from './present.js';
import { type RecordQuery, recordSearchOf } from './record-search.js';
import { newestFirst, showRecord, showSkip, showWaiting } from './slot-records.js';

const OUTCOMES_IN_OVERVIEW = 10;

export class Timeline {
  constructor(
    private readonly context: Context,
    private readonly starter: WorkflowStarter,
  ) {}

  /** Only the three states that Conductor's clients know. */
  async searchExecutions(query: RecordQuery): Promise<Page<ExecutionRecord>> {
    const { history, org } = this.context;
    const { totalHits, results } = await history.search(org.getOrgId(), recordSearchOf(query));
    return { totalHits, results: results.map(({ orgId: _, origin: __, ...record }) => record) };
  }

  /** History outlives its schedule, so only a name with neither is not found. */
  async executions(name: string, limit: number): Promise<SlotRecord[]> {
    const records = (await this.latest([name], limit)).get(name) ?? [];
    const { dao, org } = this.context;
    if (records.length === 0 && !(await dao.findScheduleByName(org.getOrgId(), name))) throw noSuchSchedule(name);
    return records;
  }

  async overview(search: ScheduleSearch): Promise<Page<ScheduleOverview>> {
    const { catalog, org } = this.context;
    const { totalHits, results } = await catalog.search(org.getOrgId(), search);
    const names = results.map(({ name }) => name);
    const tags = await catalog.tagsOf(org.getOrgId(), names);
    const outcomes = await this.latest(names, OUTCOMES_IN_OVERVIEW);
    const schedules = await present(this.context, results);
    return {
      totalHits,
      results: schedules.map((schedule) => ({
        schedule,
        cronInWords: schedule.unreadable === undefined ? describeTiming(schedule) : '',
        state: stateOf(schedule),
        tags: tags.get(schedule.name) ?? [],
        lastOutcomes: (outcomes.get(schedule.name) ?? []).map(({ startWorkflowRequest: _, ...record }) => record),
      })),
    };
  }

  /** History can be read while the engine is away; it then goes without statuses. */
  async addStatuses(records: readonly SlotRecord[]): Promise<void> {
    const ids = records.flatMap(({ workflowId }) => workflowId ?? []);
    const statuses = ids.length > 0 ? await this.starter.statuses(ids).catch(() => undefined) : undefined;
    for (const record of records)
      record.workflowStatus = record.workflowId ? statuses?.get(record.workflowId) : undefined;
  }

  private async latest(names: readonly string[], limit: number): Promise<Map<string, SlotRecord[]>> {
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

function stateOf({ unreadable, paused, nextRunTime }: Schedule): ScheduleState {
  if (unreadable !== undefined) return 'unreadable';
  if (paused) return 'paused';
  return nextRunTime === undefined ? 'ended' : 'active';
}
