/** Reads the flat object in `notes_json` into a schedule's counters and past. Keys that are no longer used are dropped. */

import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import type { Counters, Past } from '../../scheduler/model.js';
import { SKIP_REASONS, SLOT_ORIGINS } from '../../wire/slots.js';

const whole = z.int().optional();
const slots = z.array(z.int()).optional();
const spans = z.array(z.object({ from: z.int(), to: z.int() })).optional();

const counters = z.object({
  starts: whole,
  waiting: whole,
  failuresInARow: whole,
  failuresSince: whole,
  blockedInARow: whole,
} satisfies Record<keyof Counters, z.ZodType>);

const lastSkip = z.object({
  executionId: z.string(),
  reason: z.enum(SKIP_REASONS),
  firstSlot: z.int(),
  lastSlot: z.int(),
  count: whole,
  backfillId: z.string().optional(),
});

const past = z.object({
  gaps: spans,
  retimedAt: whole,
  lastSkips: z.partialRecord(z.enum(SLOT_ORIGINS), lastSkip).optional(),
  blocked: z.boolean().optional(),
  offsets: z.object({ cursor: z.int(), minutes: z.array(z.number()) }).optional(),
  postponed: slots,
  advanced: slots,
  movedUntil: whole,
  missed: spans,
  passedAhead: spans,
  notedAhead: whole,
  runsAheadSince: whole,
} satisfies Record<keyof Past, z.ZodType>);

const paused = z.object({ heldSlot: whole });

interface State {
  counters: Counters;
  past: Past;
  heldSlot?: number;
}

function parseState(json: string): State {
  try {
    const stored: unknown = JSON.parse(json);
    return { counters: counters.parse(stored), past: past.parse(stored), ...paused.parse(stored) };
  } catch {
    throw new Error('its stored state is damaged');
  }
}

/** Most schedules of a herd have the same state. */
const parsed = new LRUCache<string, State>({
  maxSize: 2 ** 18,
  sizeCalculation: (_, json) => json.length,
  memoMethod: parseState,
});

/** The result is shared, so nobody may change it. */
export function readState(json: string | null): State {
  return parsed.memo(json ?? '{}');
}
