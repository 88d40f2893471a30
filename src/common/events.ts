/** What the features announce. Metrics and alerts listen; a listener must be quick and must not throw. */

import { EventEmitter } from 'node:events';
import type { Outcome } from '../wire/runs.js';
import type { SkipReason, SlotOrigin } from '../wire/slots.js';

interface OfSchedule {
  orgId: string;
  scheduleName: string;
}

export interface EventMap {
  /** `lateness` counts from the slot plus its jitter. */
  slotStarted: [{ origin: SlotOrigin; lateness: number }];
  slotFailed: [OfSchedule & { executionId: string; scheduledTime: number; reason: string }];
  /** `count` is absent when the slots were too many to count. */
  slotsSkipped: [OfSchedule & { reason: SkipReason; firstSlot: number; lastSlot: number; count?: number }];
  /** A run has reached an outcome. `duration` is absent when it did not start or its end is unknown. */
  runEnded: [{ outcome: Outcome; duration?: number }];
  schedulePausedItself: [OfSchedule & { reason: string }];
  /** `step` is in milliseconds, and negative for a step back. Forward across a restart, it may be a long outage. */
  clockStepped: [{ step: number; acrossRestart: boolean }];
  /** A step back has undone a recent jump ahead. Only the node that sees this first announces it. */
  clockCorrected: [];
  /** The last node with another version of the time zone data has gone. */
  zoneDataAgreed: [];
  workflowsDeleted: [{ count: number; by: 'cleaner' | 'request' | 'erasure' }];
  passEnded: [{ id: string; state: string; succeeded: boolean; dryRun: boolean; error?: string }];
  /** `operation` comes from a small fixed set; `status` is absent when no reply came. */
  conductorCalled: [{ operation: string; status?: number; duration: number }];
}

export class Events extends EventEmitter<EventMap> {}
