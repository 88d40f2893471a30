/** The run history for users: lists across schedules, one run, a schedule's statistics, and what needs attention. */

import { z } from 'zod';
import { InvalidInput, NotFound } from '../../common/errors.js';
import { parseZone } from '../../cron/index.js';
import type { Page } from '../../wire/replies.js';
import type { Outcome, Problem, RunPage, ScheduledRun, ScheduleProblem, ScheduleStats } from '../../wire/runs.js';
import type { RunState } from '../history/row.js';
import { statsOf } from '../history/stats.js';
import type { HistoryQuery, Position } from '../history/store.js';
import { Timetable } from '../plan/timetable.js';
import type { Context } from './context.js';
import { findHistory, historyOf, withPauses } from './history-of.js';
import { showRun, showRuns } from './slot-records.js';

export interface RunFilter {
  schedule?: string;
  /** With `schedule`: also the runs of earlier schedules that had its name. */
  includeDeleted?: boolean;
  tag?: HistoryQuery['tag'];
  workflowName?: string;
  outcomes?: readonly Outcome[];
  /** The slots from and to these times, both included. */
  from?: number;
  to?: number;
  size?: number;
  /** The `next` of the page before. */
  after?: string;
}

const NO_REASON: Record<Problem, string> = {
  failed: 'Its last run did not succeed',
  blocked: 'Its slots are being held back',
  'paused-itself': 'It paused itself',
};

export class Runs {
  constructor(private readonly context: Context) {}

  /** Newest slot first. A name that has no history gives an empty page. */
  async list(filter: RunFilter = {}, signal?: AbortSignal): Promise<RunPage> {
    const { context } = this;
    const { schedule: name, includeDeleted, tag, workflowName, outcomes, from, to, size = 100 } = filter;
    checkSpan(from, to);
    const after = filter.after === undefined ? undefined : positionIn(filter.after);
    const named = name === undefined ? undefined : await findHistory(context, name);
    if (name !== undefined && !named) return { results: [] };

    const schedule = named && (includeDeleted ? { scheduleName: named.key.scheduleName } : named.key);
    const states = outcomes && [...new Set(outcomes)].flatMap(statesOf);
    const query = { orgId: context.org.getOrgId(), schedule, tag, workflowName, states, span: { from, to }, after };
    const stored = await context.history.page({ ...query, limit: size + 1 }, signal);
    const rows = withPauses(context, named?.entry && !tag ? [named.entry] : [], stored, query);
    const last = rows.length > size ? rows[size - 1] : undefined;
    return { results: await showRuns(context, rows.slice(0, size)), next: last && cursorOf(last) };
  }

  async get(executionId: string): Promise<ScheduledRun> {
    const { history, org } = this.context;
    const [run] = await showRuns(this.context, await history.find(org.getOrgId(), [executionId]));
    if (run) return run;
    throw new NotFound(`The history has no run '${executionId}'. It was pruned, or is part of a row of skipped slots`);
  }

  /** Over the whole history by default, with days in the schedule's zone. */
  async stats(
    name: string,
    { from, to, zoneId }: { from?: number; to?: number; zoneId?: string } = {},
    signal?: AbortSignal,
  ): Promise<ScheduleStats> {
    const { history, defaultZone } = this.context;
    checkSpan(from, to);
    const { key, entry } = await historyOf(this.context, name);
    const [stored, [success]] = await Promise.all([
      history.statsRows(key, { from, to }, signal),
      history.page({ orgId: key.orgId, schedule: key, states: ['completed'], limit: 1 }, signal),
    ]);
    const paused = withPauses(this.context, entry ? [entry] : [], [], { span: { from, to } });
    const rows = stored.filter(({ state, slot }) => state !== 'skipped' || slot !== paused[0]?.slot);
    const zone = zoneId || (entry?.schedule.zoneId ?? success?.zoneId ?? defaultZone);
    const span = { from: from ?? 0, to: to ?? Infinity };
    const stats = statsOf([...rows, ...paused], span, parseZone(zone), entry && new Timetable(entry.schedule));
    return { scheduleName: name, zoneId: zone, ...stats, lastSuccess: success && showRun(success) };
  }

  /** The schedules whose last run failed, that are blocked or that paused themselves, the most recent first. */
  async needingAttention(start = 0, size = 100): Promise<Page<ScheduleProblem>> {
    const { totalHits, results } = await this.context.history.problems(this.context.org.getOrgId(), start, size);
    return {
      totalHits,
      results: results.map(({ row, reason, ...problem }) => ({
        ...problem,
        reason: reason || row?.reason || NO_REASON[problem.problem],
        run: row && showRun(row),
      })),
    };
  }
}

function statesOf(outcome: Outcome): RunState[] {
  return outcome === 'waiting' ? ['waiting', 'starting'] : [outcome];
}

function checkSpan(from: number | undefined, to: number | undefined): void {
  if (from !== undefined && to !== undefined && to < from) throw InvalidInput.at('to', 'must not be before "from"');
}

const position = z.tuple([z.int(), z.int(), z.string().regex(/^[^\p{Cc}\p{Cs}]{1,255}$/u)]);

function cursorOf({ slot, createdTime, executionId }: Position): string {
  return Buffer.from(JSON.stringify([slot, createdTime, executionId])).toString('base64url');
}

function positionIn(cursor: string): Position {
  try {
    const [slot, createdTime, executionId] = position.parse(JSON.parse(Buffer.from(cursor, 'base64url').toString()));
    return { slot, createdTime, executionId };
  } catch {
    throw InvalidInput.at('after', 'must be the "next" value of an earlier page. Leave it out to get the first page');
  }
}
