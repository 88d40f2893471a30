/** Which written keys are settings, which are mistakes, and which are somebody else's. */

import { distance } from 'fastest-levenshtein';
import { nearest } from '../common/suggest.js';
import { relaxed } from './entry.js';
import { namedSetting, nearestNamedKey } from './named.js';
import type { Setting } from './setting.js';
import { allSettings } from './settings.js';

const OUR_PREFIXES = ['conductor.scheduler', 'conductor.workflow-history-cleanup', 'downbeat'];

/** Conductor's scheduler reads these; Downbeat has no use for them. */
const CONDUCTORS_FURTHER_KEYS = new Set(
  [
    'initial-delay-ms',
    'archival-thread-count',
    'archival-poll-batch-size',
    'archival-maintenance-interval-record-count',
    'archival-maintenance-lock-seconds',
    'archival-maintenance-lock-try-seconds',
    'user-cache-max-size',
    'redis.archival-ttl-days',
    'cache-enabled',
  ].map((name) => relaxed(`conductor.scheduler.${name}`)),
);

const bySpelling = new Map(
  allSettings.flatMap((setting) => [setting.key, ...(setting.aliases ?? [])].map((key) => [relaxed(key), setting])),
);

export function settingNamed(key: string): Setting<unknown> | undefined {
  return namedSetting(key, allSettings) ?? bySpelling.get(relaxed(key));
}

export function isConductorsFurtherKey(key: string): boolean {
  return CONDUCTORS_FURTHER_KEYS.has(relaxed(key));
}

/** The key's leading parts: `a`, `ab` and `abc` of `a.b.c`. */
function stemsOf(key: string): string[] {
  const parts = key.split(/[._]/).slice(0, 5);
  return parts.map((_, index) => relaxed(parts.slice(0, index + 1).join('')));
}

export function isUnderOurPrefixes(key: string): boolean {
  return stemsOf(key).some((stem) => OUR_PREFIXES.some((prefix) => relaxed(prefix) === stem));
}

/** A YAML heading with nothing under it, such as `scheduler:`. */
export function isHeading(key: string): boolean {
  return allSettings.some((setting) => stemsOf(setting.key).slice(0, -1).includes(relaxed(key)));
}

function nearestKey(key: string): string | undefined {
  const named = nearestNamedKey(key, allSettings);
  if (named) return named;
  const spelling = nearest(relaxed(key), bySpelling.keys()) ?? '';
  const ending = allSettings.filter((setting) => relaxed(setting.key).endsWith(relaxed(key)));
  return (ending.length === 1 ? ending[0] : bySpelling.get(spelling))?.key;
}

/** What to say of an unknown key: the key that was probably meant, or else the keys of its group. */
export function adviceOn(key: string): string {
  const meant = nearestKey(key);
  if (meant) return `Did you mean ${meant}?`;
  const parentOf = (of: string): string | undefined => stemsOf(of).at(-2);
  const siblings = allSettings.map((setting) => setting.key).filter((other) => parentOf(other) === parentOf(key));
  return siblings.length > 0 ? `Its group has ${siblings.join(', ')}` : 'docs/reference/settings.md lists them all';
}

/** A typing mistake in the prefix would otherwise look like a key of Conductor's, and be ignored silently. */
export function isNearMiss(key: string): boolean {
  const meant = nearestKey(key);
  return meant !== undefined && distance(relaxed(key), relaxed(meant)) <= 2;
}
