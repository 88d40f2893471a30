/** Carries out a plan on the server. */

import { bulkReply } from '../../wire/replies.js';
import { type Api, pathTo, RefusedFields, understand } from '../client/api.js';
import type { Context } from '../client/connect.js';
import { inParallel } from '../client/in-parallel.js';
import { CALENDARS, SCHEDULES, schedulePath, TASK_DEFINITIONS, WORKFLOW_DEFINITIONS } from '../client/routes.js';
import { EXIT, Failure } from '../failure.js';
import { labelOf, type TaggedSchedule } from './kinds.js';
import { type Change, isSame, tagText } from './plan.js';
import { untilQuietMoment } from './quiet-moment.js';

/** Stage by stage. Stops at the first refusal; `saved` has been told of each change that was made. */
export async function saveChanges(
  { api, clock }: Context,
  changes: readonly Change[],
  isDownbeat: boolean,
  saved: (change: Change) => void,
): Promise<void> {
  const saveOne = async (change: Change): Promise<void> => {
    if (!isDownbeat && change.held) await clock.sleep(untilQuietMoment(change.held, clock.now()));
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
