/** Decides what `apply` changes, by comparing each resource with what the server holds. */

import { isDeepStrictEqual } from 'node:util';
import { type JsonObject, parseJson, stringifyJson } from '../../common/json.js';
import type { Tag } from '../../wire/schedule.js';
import { dependencyDepths } from './dependencies.js';
import { essenceOf } from './essence.js';
import type { Findings } from './findings.js';
import type { HeldSchedule, Installation } from './installation.js';
import { KINDS, labelOf, ofKind, type Resource, type ResourceOf } from './kinds.js';

export interface Change {
  resource: Resource;
  action: 'create' | 'update' | 'unchanged';
  /** Changes of one stage need none of each other, and follow those of every lower stage. */
  stage: number;
  /** Essences, for comparing and showing. */
  before: JsonObject | undefined;
  after: JsonObject;
  /** What to send. */
  body: JsonObject;
  /** For a schedule that exists. */
  held?: HeldSchedule;
}

type Comparison = Pick<Change, 'action' | 'before' | 'after'>;

/** In the order of their stages. */
export function planChanges(
  resources: readonly Resource[],
  server: Installation,
  now: number,
  findings: Findings,
): Change[] {
  const heldByLabel = new Map(
    KINDS.flatMap((kind) => server[kind].map((held) => [labelOf(kind, held), held] as const)),
  );
  const heldSchedules = new Map(server.schedule.map((held) => [held.name, held]));
  const depths = dependencyDepths(ofKind(resources, 'schedule'), server, findings);

  const changes = resources.map((resource): Change => {
    const stage = KINDS.indexOf(resource.kind);
    if (resource.kind !== 'schedule') {
      const held = heldByLabel.get(labelOf(resource.kind, resource.value));
      return { resource, stage, body: resource.value, ...compare(resource, held, resource.value) };
    }
    const { name } = resource.value;
    const held = heldSchedules.get(name);
    if (held) noteWhatStays(resource, held, findings);
    return { resource, held, stage: stage + (depths.get(name) ?? 0), ...planSchedule(resource, held, server, now) };
  });
  return changes.sort((a, b) => a.stage - b.stage);
}

function compare({ kind }: Resource, held: JsonObject | undefined, wanted: JsonObject): Comparison {
  const [before, after] = [held && essenceOf(kind, held), essenceOf(kind, wanted)];
  if (!before) return { action: 'create', before, after };
  return { action: !held?.unreadable && isSame(before, after) ? 'unchanged' : 'update', before, after };
}

/** As the server would see them: the order of keys, and the spelling of a number, do not count. */
export const isSame = (one: unknown, other: unknown): boolean =>
  isDeepStrictEqual(parseJson(stringifyJson(one)), parseJson(stringifyJson(other)));

/** A pause on the server always stays. So do a zone, a policy and tags that the file leaves out. */
function planSchedule(
  resource: ResourceOf<'schedule'>,
  held: HeldSchedule | undefined,
  { isDownbeat }: Installation,
  now: number,
): Comparison & Pick<Change, 'body'> {
  const { paused, pausedReason, pausedUntil, tags, ...rest } = resource.value;
  const zoneId = rest.zoneId || held?.zoneId;
  const settings = {
    ...rest,
    zoneId,
    cronSchedules: rest.cronSchedules.map((cron) => ({ ...cron, zoneId: cron.zoneId || zoneId })),
    // Conductor takes a bound of 0 for the year 1970.
    scheduleStartTime: rest.scheduleStartTime || undefined,
    scheduleEndTime: rest.scheduleEndTime || undefined,
  };
  const pausesNow = paused && !held?.paused && (!pausedUntil || pausedUntil > now);
  const newPause = pausesNow ? { paused, pausedReason, pausedUntil } : {};
  const pause = held?.paused
    ? { paused: true, pausedReason: held.pausedReason, pausedUntil: held.pausedUntil }
    : newPause;
  const wanted = { ...settings, ...pause, policy: rest.policy ?? held?.policy, tags: sorted(tags) };
  return {
    ...compare(resource, held && { ...held, tags: sorted(held.tags) }, wanted),
    // Left out, a pause stays in Downbeat even if it was made a moment ago. Conductor would lift it.
    body: { ...settings, ...(isDownbeat ? newPause : pause) },
  };
}

export const tagText = ({ key, value }: Tag): string => stringifyJson([key, value]);

function sorted(tags: readonly Tag[] = []): Tag[] {
  const distinct = new Map(tags.map((tag) => [tagText(tag), tag]));
  return [...distinct].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, tag]) => tag);
}

function noteWhatStays({ value, entry }: ResourceOf<'schedule'>, held: HeldSchedule, findings: Findings): void {
  const note = (message: string): void => findings.warn(entry, { path: '', message: `${value.name} ${message}` });
  if (held.paused && !value.paused) {
    note(`stays paused${held.pausedReason ? ` (${held.pausedReason})` : ''}; downbeat schedule resume ends the pause`);
  }
  if (!value.policy && Object.keys(held.policy ?? {}).length > 0) {
    note('keeps its policy, which the file leaves out; "policy: {}" clears it');
  }
}
