/** What a caller can ask of an edit, and what that means for the schedule's pause. */

import { Conflict } from '../../common/errors.js';
import type { Writer } from '../../common/revisions.js';
import { pauseAfterApply } from '../../wire/owner-pause.js';
import type { ScheduleInput, Tag } from '../../wire/schedule.js';
import type { WorkflowSchedule } from '../model.js';
import type { Pause } from '../plan/edits.js';

export interface Save {
  input: ScheduleInput;
  writer: Writer;
  /** Undefined leaves the tags alone. */
  tags?: Tag[];
  /** Marks a rollback. These fields, and the input's pause, apply only if the schedule has been deleted. */
  restores?: Pick<WorkflowSchedule, 'managedBy' | 'pausedByOwner'>;
}

export interface PauseRequest extends Pause {
  /** Refuses a schedule that is already paused. */
  keepOthers?: boolean;
}

export interface ResumeRequest {
  /** Refuses a schedule whose pause has another reason than `reason`, or comes from its owner's files. */
  keepOthers?: boolean;
  reason?: string;
}

export function refuseIfPaused({ name, paused, pausedReason, pausedUntil }: WorkflowSchedule, now: number): void {
  if (!paused || (pausedUntil ?? Infinity) <= now) return;
  throw new Conflict(
    `Schedule '${name}' was left as it is: it has its own pause${pausedReason ? ` (${pausedReason})` : ''}`,
  );
}

/** Given whether the schedule is paused, the pause that it gets; undefined resumes it. */
type PauseChoice = (isPaused: boolean) => Pause | undefined;

export const keepPause: PauseChoice = (isPaused) => (isPaused ? {} : undefined);

/** `stored` is the schedule before the save. */
export function pauseOfSave(
  { input, writer, restores }: Save,
  stored: WorkflowSchedule | undefined,
  now: number,
): { pause: PauseChoice; pausedByOwner: boolean | undefined } {
  if (restores && stored) return { pause: keepPause, pausedByOwner: stored.pausedByOwner };
  if (writer.owner !== undefined) {
    const {
      paused,
      pausedReason: reason,
      pausedUntil: until,
      pausedByOwner,
    } = pauseAfterApply(stored, input, writer.owner, now);
    return { pause: () => (paused ? { reason, until, replace: true } : undefined), pausedByOwner };
  }
  const [reason, until] = [input.pausedReason || undefined, input.pausedUntil || undefined];
  // A client that sends back the pause that it read does not take it over.
  const isSamePause =
    stored &&
    (reason ?? stored.pausedReason) === stored.pausedReason &&
    (until ?? stored.pausedUntil) === stored.pausedUntil;
  return {
    pause: (isPaused) => ((input.paused ?? isPaused) ? { reason, until } : undefined),
    pausedByOwner: isSamePause ? stored.pausedByOwner : restores?.pausedByOwner,
  };
}
