/** Carries out a plan on the server. */

import { type Clock, SECOND } from '../../clock.js';
import { bulkReply } from '../../wire/replies.js';
import { type Api, pathTo, RefusedFields, understand } from '../client/api.js';
import type { Context } from '../client/connect.js';
import { inParallel } from '../client/in-parallel.js';
import { CALENDARS, SCHEDULES, schedulePath, TASK_DEFINITIONS, WORKFLOW_DEFINITIONS } from '../client/routes.js';
import { EXIT, Failure } from '../failure.js';
import { cronsOf, hasSlotBetween } from './crons.js';
import type { HeldSchedule } from './installation.js';
import { labelOf, type TaggedSchedule } from './kinds.js';
import { type Change, isSame, tagText } from './plan.js';

const QUIET_AFTER_SLOT = 3 * SECOND;
const QUIET_BEFORE_SLOT = 1.5 * SECOND;
const LONGEST_WAIT = 10 * SECOND;

/** Stage by stage. Stops at the first refusal; `saved` has been told of each change that was made. */
export async function saveChanges(
  { api, clock }: Context,
  changes: readonly Change[],
  isDownbeat: boolean,
  saved: (change: Change) => void,
): Promise<void> {
  const saveOne = async (change: Change): Promise<void> => {
    if (!isDownbeat && change.held) await awayFromSlots(change.held, clock);
    await save(api, change).catch((error: unknown) => {
      throw error instanceof Failure ? placed(error, change) : error;
    });
    saved(change);
  };
  for (const stage of new Set(changes.map((change) => change.stage))) {
    await inParallel(
      changes.filter((change) => change.stage === stage),
      saveOne,
    );
  }
}

function placed(failure: Failure, { resource: { kind, value, entry } }: Change): Failure {
  const place = entry.placeOf(failure instanceof RefusedFields ? failure.problems[0]?.path : '');
  return new Failure(failure.exitCode, `${place}: saving ${labelOf(kind, value)} failed: ${failure.message}`);
}

function save(api: Api, change: Change): Promise<unknown> {
  const { resource, body } = change;
  switch (resource.kind) {
    case 'task':
      return api.call('POST', TASK_DEFINITIONS, { body: [body] });
    case 'workflow':
      return saveWorkflow(api, body);
    case 'calendar':
      return api.call('PUT', pathTo(CALENDARS, resource.value.name), { body });
    case 'schedule':
      return saveSchedule(api, resource.value, change);
  }
}

/** Conductor reports a definition that it could not save inside a 200. */
async function saveWorkflow(api: Api, definition: unknown): Promise<void> {
  const reply = await api.call('PUT', WORKFLOW_DEFINITIONS, { body: [definition] });
  const [refusal] = Object.values(understand(bulkReply.optional(), reply)?.bulkErrorResults ?? {});
  if (refusal !== undefined) throw new Failure(EXIT.failed, refusal);
}

async function saveSchedule(
  api: Api,
  { name, tags }: TaggedSchedule,
  { body, held, before, after }: Change,
): Promise<void> {
  await api.call('POST', SCHEDULES, { body });
  if (!tags || isSame(before?.tags, after.tags)) return;
  const path = `${schedulePath(name)}/tags`;
  const wanted = new Set(tags.map(tagText));
  const unwanted = held?.tags?.filter((tag) => !wanted.has(tagText(tag))) ?? [];
  if (unwanted.length > 0) await api.call('DELETE', path, { body: unwanted });
  if (tags.length > 0) await api.call('PUT', path, { body: tags });
}

/**
 * Conductor starts a slot a little before or after its time, and a save makes it count afresh from now. A save in
 * between would drop that slot or repeat it, so it waits for a quiet moment, if the cron leaves one.
 */
async function awayFromSlots(held: HeldSchedule, clock: Clock): Promise<void> {
  const isBusy = (at: number): boolean =>
    cronsOf(held).some((cron) => hasSlotBetween(cron, at - QUIET_AFTER_SLOT, at + QUIET_BEFORE_SLOT));
  for (let wait = 0; !held.paused && wait <= LONGEST_WAIT; wait += SECOND / 4) {
    if (!isBusy(clock.now() + wait)) return clock.sleep(wait);
  }
}
