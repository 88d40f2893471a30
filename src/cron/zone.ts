/** Reads a zone's id as Java does: an IANA name in its exact letter case, or a fixed offset. */

import { LRUCache } from 'lru-cache';
import { nearest } from '../common/suggest.js';
import { CronError, quoted } from './cron-error.js';
import { fixedSpans, type SpanAt, spansOf } from './spans.js';
import { HOUR, MINUTE } from './time.js';
import { zoneNames, zoneRules } from './zone-data.js';

export interface Zone {
  /** As it was given. */
  readonly id: string;
  readonly spanAt: SpanAt;
}

const UTC_NAMES = ['UTC', 'GMT', 'UT', 'Z'];
const OFFSET = /^(?:UTC|GMT|UT)?([+-])(?:(\d)|(\d\d)(?::?([0-5]\d))?)$/;
const LARGEST_OFFSET = 18 * HOUR;

/** What people usually mean by an abbreviation, which spelling alone would not find. */
const ABBREVIATED: readonly (readonly [RegExp, string])[] = [
  [/^E[SD]?T$/i, 'America/New_York'],
  [/^C[SD]?T$/i, 'America/Chicago'],
  [/^M[SD]?T$/i, 'America/Denver'],
  [/^P[SD]?T$/i, 'America/Los_Angeles'],
  [/^HST$/i, 'Pacific/Honolulu'],
  [/^BST$/i, 'Europe/London'],
  [/^CEST$/i, 'Europe/Berlin'],
  [/^IST$/i, 'Asia/Kolkata'],
  [/^JST$/i, 'Asia/Tokyo'],
  [/^AE[SD]?T$/i, 'Australia/Sydney'],
];

const parsed = new LRUCache<string, Zone>({ max: 1000 });

/** Cached, so it can be called for every slot. Throws `CronError`. */
export function parseZone(id: string): Zone {
  const known = parsed.get(id);
  if (known) return known;
  const zone = { id, spanAt: readSpans(id) };
  parsed.set(id, zone);
  return zone;
}

function readSpans(id: string): SpanAt {
  if (UTC_NAMES.includes(id)) return fixedSpans(0);
  if (/^(?:UTC|GMT|UT)?[+-]/.test(id)) return fixedSpans(parseOffset(id));
  const rules = zoneRules(id);
  if (rules) return spansOf(rules);
  const meant = suggest(id);
  const advice = meant
    ? `did you mean '${meant}'?`
    : 'use an IANA name such as Europe/Berlin, or an offset such as +02:00';
  throw new CronError(`${quoted(id)} is not a time zone; ${advice}`);
}

function parseOffset(id: string): number {
  const [, sign, oneDigit, twoDigits, minutes = 0] = OFFSET.exec(id) ?? [];
  const size = Number(oneDigit ?? twoDigits) * HOUR + Number(minutes) * MINUTE;
  if (size <= LARGEST_OFFSET) return sign === '+' ? size : 0 - size;
  throw new CronError(`${quoted(id)} is not a time zone; an offset is written like +02:00, and is at most 18 hours`);
}

function suggest(id: string): string | undefined {
  const tidied = id.slice(0, 100).trim().replaceAll(' ', '_');
  if (OFFSET.test(tidied.toUpperCase())) return tidied.toUpperCase();
  const names = [...UTC_NAMES, ...zoneNames()];
  const lowered = tidied.toLowerCase();
  const city = lowered.slice(lowered.lastIndexOf('/') + 1);
  return (
    ABBREVIATED.find(([abbreviation]) => abbreviation.test(tidied))?.[1] ??
    names.find((name) => name.toLowerCase() === lowered) ??
    names.find((name) => name.toLowerCase().endsWith(`/${city}`)) ??
    nearest(tidied, names)
  );
}
