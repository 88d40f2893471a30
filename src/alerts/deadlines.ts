/**
 * Decides, without I/O, which cron slots have missed `policy.succeedWithin`. Each schedule has a stored time up to which
 * its slots have been checked, so an outage of any length costs one check, and no slot is reported twice.
 */

import type { SkipReason } from '../wire/slots.js';
import type { Problem, Subject } from './model.js';
import { iso, scheduleProblem } from './problems.js';

/** How far ahead the slots that no node has claimed yet are followed in one check. */
const MOST_UNCLAIMED = 100;

/** A row of the run history. Skipped slots in a row share one. */
export interface SlotRow {
  slot: number;
  lastSlot?: number;
  /** 0 for a row that only notes a correction of the clock. */
  slotCount?: number;
  origin: string;
  state: string;
  skipReason?: SkipReason;
  workflowId?: string;
  startTime?: number;
  endTime?: number;
}

export interface DeadlineCheck extends Subject {
  within: number;
  checkedUntil: number;
  isPaused: boolean;
  /** When all firing was paused, oldest first. */
  firingPauses: readonly { from: number; to: number }[];
  /** The rows that hold a slot after `checkedUntil`, as far as `readUntil`. */
  rows: readonly SlotRow[];
  readUntil: number;
  /** The latest slot at or before a time. */
  slotBefore(time: number): number | undefined;
  slotAfter(time: number): number | undefined;
  /** When a slot is meant to start: at the slot itself, unless a calendar has moved it. */
  startOf(slot: number): number;
  /** The slots that a calendar has moved, by their new times. */
  moved?: ReadonlyMap<number, number>;
  /** The starts after a time that no node has claimed yet. A pause or a calendar leaves slots out. */
  unclaimedAfter(time: number): Iterable<number>;
}

export interface DeadlineVerdict {
  problems: Problem[];
  checkedUntil: number;
  /** Undefined when no slot is to come. */
  dueTime: number | undefined;
}

const WHY: Record<string, string> = {
  unclaimed: 'it has not started',
  starting: 'it has not started',
  waiting: 'it is still waiting to start',
  running: 'its run is still running',
  completed: 'its run completed too late',
  failed: 'its run failed',
  'timed-out': 'its run timed out',
  terminated: 'its run was terminated',
  'not-started': 'it failed to start',
  unknown: 'the outcome of its run is unknown',
};

function missed(check: DeadlineCheck, { slot, state, skipReason, workflowId }: Omit<SlotRow, 'origin'>): Problem {
  const deadline = check.startOf(slot) + check.within;
  const why = WHY[state] ?? `it was skipped (${skipReason})`;
  const outcome = state === 'unclaimed' || state === 'starting' ? 'waiting' : state;
  return scheduleProblem(check, `missed the deadline of ${iso(deadline)} for its slot of ${iso(slot)}: ${why}`, {
    type: 'deadline-missed',
    slot,
    workflowId,
    details: { scheduledTime: slot, deadline, outcome, skipReason, workflowId },
  });
}

function isExcused({ isPaused }: DeadlineCheck, { state, skipReason, slotCount }: SlotRow): boolean {
  if (slotCount === 0) return true;
  return state === 'skipped' ? skipReason === 'paused' || skipReason === 'calendar' : state === 'waiting' && isPaused;
}

/** Whether all firing was paused at the slot's deadline, and had been since before the slot could start. */
function isHeldByPause({ firingPauses, startOf, within }: DeadlineCheck, slot: number, startTime = Infinity): boolean {
  const deadline = startOf(slot) + within;
  return firingPauses.some(({ from, to }) => from <= deadline && deadline <= to && from < startTime);
}

/** The latest of the row's slots up to `slot` that a pause of all firing does not explain. */
function latestNotPaused(check: DeadlineCheck, row: SlotRow, slot: number): number | undefined {
  if (row.state !== 'skipped') return isHeldByPause(check, slot, row.startTime) ? undefined : slot;
  // The slots of such a pause are recorded as missed, and may share their row with those of an outage.
  let latest = slot;
  for (const { from, to } of row.skipReason === 'missed' ? check.firingPauses.toReversed() : []) {
    const start = check.startOf(latest);
    if (from <= start && start <= to) latest = Math.min(latest - 1, check.slotBefore(from - 1) ?? 0);
  }
  return latest >= row.slot ? latest : undefined;
}

/** The runs whose deadline has passed and that the history shows as running. Their end may only not be known yet. */
export function runsToConfirm(check: DeadlineCheck, now: number): string[] {
  const late = check.rows.filter(({ state, slot }) => state === 'running' && check.startOf(slot) + check.within <= now);
  return late.flatMap(({ workflowId }) => workflowId ?? []);
}

/** `completed` has the end time of each run that the engine knows to have completed. */
export function judgeDeadlines(
  check: DeadlineCheck,
  now: number,
  completed: ReadonlyMap<string, number>,
): DeadlineVerdict {
  const { within, checkedUntil, rows, startOf } = check;
  const until = Math.max(checkedUntil, Math.min(now - within, check.readUntil));
  const endOf = ({ state, endTime = 0, workflowId = '' }: SlotRow): number | undefined =>
    state === 'completed' ? endTime : completed.get(workflowId);
  // A rerun or a backfill of the slot counts too.
  const isMet = (slot: number): boolean =>
    rows.some((row) => row.slot === slot && (endOf(row) ?? Number.POSITIVE_INFINITY) <= startOf(slot) + within);

  const problems: Problem[] = [];
  const coming: number[] = [];
  for (const row of rows) {
    if (row.origin !== 'cron' || isExcused(check, row)) {
      // A slot that a pause holds may still run, and then has its deadline.
      if (row.state === 'waiting' && row.slot > until) coming.push(row.slot);
      continue;
    }
    const { lastSlot = row.slot } = row;
    if (startOf(lastSlot) > until) {
      coming.push(
        startOf(row.slot) > until ? startOf(row.slot) : Math.min(lastSlot, check.slotAfter(until) ?? lastSlot),
      );
    }
    const latestDue = startOf(lastSlot) <= until ? lastSlot : Math.max(row.slot, check.slotBefore(until) ?? 0);
    const slot = latestNotPaused(check, row, latestDue);
    if (slot === undefined) continue;
    const isInRange = startOf(slot) > checkedUntil && startOf(slot) <= until;
    if (isInRange && !isMet(slot)) problems.push(missed(check, { ...row, slot }));
  }

  const unclaimed: number[] = [];
  for (const start of check.unclaimedAfter(checkedUntil)) {
    if (start > until || unclaimed.push(check.moved?.get(start) ?? start) === MOST_UNCLAIMED) break;
  }
  const latest = unclaimed.findLast(
    (slot) =>
      !isMet(slot) && !isHeldByPause(check, slot) && !rows.some((row) => row.origin === 'cron' && row.slot === slot),
  );
  if (latest !== undefined) problems.push(missed(check, { slot: latest, state: 'unclaimed' }));

  const [nextStart] = check.unclaimedAfter(until);
  const next = Math.min(...coming, nextStart ?? Number.POSITIVE_INFINITY, check.readUntil + 1);
  return {
    problems,
    checkedUntil: until,
    dueTime: Number.isFinite(next) ? Math.max(next, until + 1) + within : undefined,
  };
}
