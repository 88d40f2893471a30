/** What a schedule will be once its file is applied, and what to send for that. */

import { type JsonObject, stringifyJson } from '../../common/json.js';
import { type PauseFields, pauseAfterApply } from '../../wire/owner-pause.js';
import type { Tag } from '../../wire/schedule.js';
import type { Findings } from './findings.js';
import type { Resource, ResourceOf } from './kinds.js';
import type { ServerState, StoredResource, StoredSchedule } from './server-state.js';

/** What is compared, and what is sent if they differ. */
export interface Sides {
  stored: StoredResource | undefined;
  wanted: JsonObject;
  body: JsonObject;
}

/** For `--owner`: says explicitly what plain `apply` would keep from the server. */
export function withDefaults(resource: Resource, defaultZone: string | undefined): Resource {
  if (resource.kind !== 'schedule') return resource;
  const { zoneId, policy = {}, tags = [] } = resource.value;
  return { ...resource, value: { ...resource.value, zoneId: zoneId || defaultZone, policy, tags } };
}

/** A zone, a policy and tags that the file leaves out stay as they are. */
export function planSchedule(
  { value, entry }: ResourceOf<'schedule'>,
  stored: StoredSchedule | undefined,
  { isDownbeat }: ServerState,
  { owner, now }: { owner: string | undefined; now: number },
  findings: Findings,
): Sides {
  const { paused, pausedReason, pausedUntil, tags, ...rest } = value;
  const zoneId = rest.zoneId || stored?.zoneId;
  // On Node 20, a literal that starts with a spread and then adds keys is several times slower.
  const settings = Object.assign(rest, {
    zoneId,
    cronSchedules: rest.cronSchedules.map((cron) => ({ ...cron, zoneId: cron.zoneId || zoneId })),
    // Conductor takes a bound of 0 for the year 1970.
    scheduleStartTime: rest.scheduleStartTime || undefined,
    scheduleEndTime: rest.scheduleEndTime || undefined,
  });
  const declared = { paused, pausedReason, pausedUntil };
  const newPause: PauseFields = paused && !stored?.paused && (!pausedUntil || pausedUntil > now) ? declared : {};
  const pause = owner ? pauseAfterApply(stored, declared, owner, now) : (pauseOf(stored) ?? newPause);

  if (pause.paused && !paused) {
    const reason = pause.pausedReason ? ` (${pause.pausedReason})` : '';
    findings.note(entry, `${value.name} stays paused${reason}; downbeat schedule resume ends the pause`);
  }
  if (!value.policy && Object.keys(stored?.policy ?? {}).length > 0) {
    findings.note(entry, `${value.name} keeps its policy, which the file leaves out; "policy: {}" clears it`);
  }
  // Left out, a pause stays in Downbeat even if it was made a moment ago. Conductor would lift it.
  const sentPause = owner ? declared : isDownbeat ? newPause : pause;
  return {
    stored: stored && { ...stored, tags: sorted(stored.tags) },
    wanted: { tags: sorted(tags ?? stored?.tags), ...settings, ...pause, policy: rest.policy ?? stored?.policy },
    body: { ...settings, ...sentPause },
  };
}

function pauseOf(stored: StoredSchedule | undefined): PauseFields | undefined {
  return stored?.paused
    ? { paused: true, pausedReason: stored.pausedReason, pausedUntil: stored.pausedUntil }
    : undefined;
}

function sorted(tags: readonly Tag[] = []): readonly Tag[] {
  if (tags.length < 2) return tags;
  const distinct = new Map(tags.map((tag) => [stringifyJson([tag.key, tag.value]), tag]));
  return [...distinct].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, tag]) => tag);
}
