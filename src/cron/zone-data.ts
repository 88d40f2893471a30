/**
 * The IANA time zone database, from the `moment-timezone` package. Node's own copy is not used, because it differs
 * between Node versions and cannot be updated alone.
 */

import moment from 'moment-timezone';
import { MINUTE, SECOND } from './time.js';

/** The IANA release, such as `2026f`. */
export const ZONE_DATA_VERSION: string = moment.tz.dataVersion;

/** `offsets[i]` (local time minus UTC) holds until `changes[i]`, and the last offset from then on. */
export interface ZoneRules {
  readonly changes: readonly number[];
  readonly offsets: readonly number[];
}

/** Java does not know these either. `EST` looks like New York's zone, but has no daylight saving. */
const REFUSED_NAMES = ['EST', 'MST', 'HST', 'ROC'];

let names: ReadonlySet<string> | undefined;

/** Names and aliases, in their exact letter case. */
export function zoneNames(): ReadonlySet<string> {
  names ??= new Set(moment.tz.names().filter((name) => !REFUSED_NAMES.includes(name)));
  return names;
}

/** Undefined for an unknown name. A change of abbreviation alone is left out. */
export function zoneRules(name: string): ZoneRules | undefined {
  const zone = zoneNames().has(name) ? moment.tz.zone(name) : null;
  if (!zone) return undefined;
  const all = zone.offsets.map((minutesWest) => 0 - wholeSeconds(minutesWest * MINUTE));
  return {
    changes: zone.untils
      .slice(0, -1)
      .filter((_, index) => all[index] !== all[index + 1])
      .map(wholeSeconds),
    offsets: all.filter((offset, index) => offset !== all[index - 1]),
  };
}

const wholeSeconds = (time: number): number => Math.round(time / SECOND) * SECOND;

/** A version names only its year, so the data is known to be over a year old once the following year has ended. */
export function staleZoneData(version: string, now: number): string | undefined {
  if (!(new Date(now).getUTCFullYear() > Number.parseInt(version, 10) + 1)) return undefined;
  return `The time zone data (${version}) is over a year old, so some zones may have wrong rules. Run 'npm update moment-timezone' where Downbeat is installed, and restart it.`;
}
