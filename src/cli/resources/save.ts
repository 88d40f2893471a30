/** Carries out a plan's changes on the server. */

import { batchesOf } from '../../common/batches.js';
import { isSameJson } from '../../common/changes.js';
import type { JsonObject } from '../../common/json.js';
import { OWNED_KINDS } from '../../wire/ownership.js';
import { bulkReply, MAX_BULK_SIZE } from '../../wire/replies.js';
import { type Api, pathTo, RefusedFields, understand } from '../client/api.js';
import type { Context } from '../client/connect.js';
import { inParallel } from '../client/in-parallel.js';
import {
  CALENDARS,
  OWNERS,
  RULES,
  SCHEDULES,
  schedulePath,
  TASK_DEFINITIONS,
  WORKFLOW_DEFINITIONS,
} from '../client/routes.js';
import { EXIT, Failure } from '../failure.js';
import { labelOf } from './kinds.js';
import type { Change } from './plan.js';
import { untilQuietMoment } from './quiet-moment.js';
import type { ServerState } from './server-state.js';

type OwnerQuery = { owner?: string; force?: boolean };

/** Stage by stage. Stops at the first refusal; `saved` has been called for each change that was made. */
export async function saveChanges(
  { api, clock }: Context,
  changes: readonly Change[],
  server: ServerState,
  ownerQuery: OwnerQuery,
  saved: (change: Change) => void,
): Promise<void> {
  const query = ownerQuery.owner ? ownerQuery : {};
  if (query.owner) await claim(api, changes, query);
  const saveOne = async (change: Change): Promise<void> => {
    if (!server.isDownbeat && change.stored) await clock.sleep(untilQuietMoment(change.stored, clock.now()));
    if (change.body) {
      await save(api, change, change.body, server, query).catch((error: unknown) => {
        throw error instanceof Failure ? withPlace(error, change) : error;
      });
    }
    saved(change);
  };
  for (const stage of new Set(changes.map((change) => change.stage))) {
    await inParallel(
      changes.filter((change) => change.stage === stage),
      saveOne,
    );
  }
}

/** Definitions and rules do not carry their owner, so they are claimed before they are saved. */
async function claim(api: Api, changes: readonly Change[], query: OwnerQuery): Promise<void> {
  const claims = changes
    .map(({ resource: { kind, value } }) => ({ kind, name: value.name }))
    .filter(({ kind }) => OWNED_KINDS.some((owned) => owned === kind));
  for (const body of batchesOf(claims, { rows: MAX_BULK_SIZE })) await api.call('PUT', OWNERS, { query, body });
}

function withPlace(failure: Failure, { resource: { kind, value, entry } }: Change): Failure {
  const place = entry.placeOf(failure instanceof RefusedFields ? failure.problems[0]?.path : '');
  return new Failure(failure.exitCode, `${place}: saving ${labelOf(kind, value)} failed: ${failure.message}`);
}

async function save(
  api: Api,
  change: Change,
  body: JsonObject,
  server: ServerState,
  query: OwnerQuery,
): Promise<unknown> {
  const { resource, before, after } = change;
  switch (resource.kind) {
    case 'task':
      return api.call('POST', TASK_DEFINITIONS, { body: [body] });
    case 'workflow':
      return saveWorkflow(api, body);
    case 'calendar':
      return api.call('PUT', pathTo(CALENDARS, resource.value.name), { body, query });
    case 'rules':
      // Their effect was worked out against this revision.
      return api.call('PUT', RULES, { body: body.rules, ifMatch: server.rules[0]?.revision });
    case 'schedule': {
      const { name, tags } = resource.value;
      if (server.defaultZone)
        return api.call('POST', SCHEDULES, { body: { ...body, tags }, query: { ...query, withTags: true } });
      await api.call('POST', SCHEDULES, { body });
      return isSameJson(before?.tags, after.tags) || api.call('PUT', `${schedulePath(name)}/tags`, { body: tags });
    }
  }
}

/** Conductor reports a definition that it could not save inside a 200. */
async function saveWorkflow(api: Api, definition: unknown): Promise<void> {
  const reply = await api.call('PUT', WORKFLOW_DEFINITIONS, { body: [definition] });
  const [refusal] = Object.values(understand(bulkReply.optional(), reply)?.bulkErrorResults ?? {});
  if (refusal !== undefined) throw new Failure(EXIT.failed, refusal);
}
