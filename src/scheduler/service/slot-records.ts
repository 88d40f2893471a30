/** Records, skips and waiting slots in the one shape that our routes show. */

import type { SlotRecord } from '../../wire/schedule-history.js';
import type { Skip, WaitingSlot, WorkflowScheduleExecution } from '../model.js';

export function showRecord({ orgId: _, origin = 'cron', ...record }: WorkflowScheduleExecution): SlotRecord {
  return { ...record, origin };
}

export function showSkip({ orgId: _, recordedTime, ...skip }: Skip): SlotRecord {
  return { ...skip, state: 'SKIPPED', scheduledTime: skip.firstSlot, executionTime: recordedTime };
}

export function showWaiting({ executionId, scheduleName, origin, time, since, waitsFor }: WaitingSlot): SlotRecord {
  return {
    executionId,
    scheduleName,
    origin,
    state: 'WAITING',
    reason: waitsFor,
    scheduledTime: time,
    executionTime: since,
  };
}

export function newestFirst(a: SlotRecord, b: SlotRecord): number {
  return b.scheduledTime - a.scheduledTime || b.executionTime - a.executionTime;
}
