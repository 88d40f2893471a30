/** Whether a past slot still has to run, judged from all of its rows. `onlyMissing` and reruns go by this. */

import type { BackfillJob, StoredSchedule } from '../model.js';
import { isStillToCome } from '../plan/dependencies.js';
import type { RunState } from './row.js';

/** `missing` means that it is known not to have run, or not to have succeeded. */
export type SlotStatus = 'succeeded' | 'running' | 'waiting' | 'unknown' | 'beforeHistory' | 'missing';

export interface KnownSlots {
  /** The runs and waiting slots of a span. */
  rows: { slot: number; state: RunState }[];
  /** Rows of earlier slots may have been pruned. */
  completeFrom: number;
}

/** In order of precedence. */
const DECIDING: [RunState, SlotStatus][] = [
  ['completed', 'succeeded'],
  ['running', 'running'],
  ['starting', 'waiting'],
  ['waiting', 'waiting'],
  ['unknown', 'unknown'],
];

/** A slot that the cursor or one of `backfills` has yet to reach counts as waiting. */
export function slotStatusesOf(
  { rows, completeFrom }: KnownSlots,
  entry: StoredSchedule,
  backfills: readonly BackfillJob[],
): (slot: number) => SlotStatus {
  const states = new Map<number, RunState[]>();
  for (const { slot, state } of rows) states.set(slot, [...(states.get(slot) ?? []), state]);
  return (slot) => {
    const found = states.get(slot);
    const decided = found && DECIDING.find(([state]) => found.includes(state));
    if (decided) return decided[1];
    if (isStillToCome(entry, backfills, slot)) return 'waiting';
    return slot < completeFrom ? 'beforeHistory' : 'missing';
  };
}
