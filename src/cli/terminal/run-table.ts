/** Rows of the run history as a table. */

import { MINUTE, SECOND } from '../../common/clock.js';
import type { ScheduledRun } from '../../wire/runs.js';
import type { Cell, Terminal } from './terminal.js';
import { counted, timeIn } from './wording.js';

const HEADS = ['SLOT', 'SCHEDULE', 'OUTCOME', 'ORIGIN', 'TOOK', 'WORKFLOW ID', 'REASON'];

function durationInWords(ms: number): string {
  if (ms < SECOND) return `${ms}ms`;
  if (ms < MINUTE) return `${Math.floor(ms / 100) / 10}s`;
  const [minutes, seconds] = [Math.floor(ms / MINUTE), Math.floor((ms % MINUTE) / SECOND)];
  return minutes < 60 ? `${minutes}m${seconds}s` : `${Math.floor(minutes / 60)}h${minutes % 60}m`;
}

/** For a row that stands for several skipped slots: " (3 slots, FIRST to LAST)". */
export function rangeInWords(row: Pick<ScheduledRun, 'firstSlot' | 'lastSlot' | 'count' | 'zoneId'>): string {
  const { firstSlot, lastSlot, count, zoneId = 'UTC' } = row;
  if (!firstSlot || !lastSlot || firstSlot >= lastSlot) return '';
  const howMany = count === undefined ? 'slots' : counted(count, 'slot');
  return ` (${howMany}, ${timeIn(zoneId, firstSlot)} to ${timeIn(zoneId, lastSlot)})`;
}

export function reasonOf(run: ScheduledRun): string {
  const { skipReason, failedTask, reason, madeUp } = run;
  const cause = [skipReason, failedTask && `task ${failedTask}`, reason].filter(Boolean).join(': ');
  const range = rangeInWords(run);
  const which = range ? `${madeUp} of them` : 'this slot';
  return cause + range + (madeUp ? ` (${which} completed later)` : '');
}

/** A manual run's slot has milliseconds, which `schedule rerun --slot` needs. */
function slotInWords(zoneId: string, slot: number): string {
  const fraction = slot % SECOND === 0 ? '' : `.${String(slot % SECOND).padStart(3, '0')}`;
  return timeIn(zoneId, slot).replace(/T\d\d:\d\d:\d\d/, (time) => time + fraction);
}

function rowOf(run: ScheduledRun): Cell[] {
  const { scheduledTime, scheduleName, outcome, origin, startTime, endTime, workflowId, zoneId = 'UTC' } = run;
  const took =
    workflowId && startTime && endTime && outcome !== 'unknown' ? durationInWords(endTime - startTime) : undefined;
  return [slotInWords(zoneId, scheduledTime), scheduleName, outcome, origin, took, workflowId, reasonOf(run)];
}

export function showRuns(terminal: Terminal, runs: readonly ScheduledRun[]): void {
  terminal.table(HEADS, runs.map(rowOf), 'No runs.');
}
