/** Makes a request that carries an `Idempotency-Key` take effect once, however often it is sent. */

import { hash } from 'node:crypto';
import type { Caller } from '../../common/caller.js';
import type { Change } from '../../common/changes.js';
import { Conflict } from '../../common/errors.js';
import type { ChangeAction } from '../../wire/changes.js';
import type { ScheduleTransaction } from '../due-queue.js';
import type { ScheduleKey } from '../model.js';
import type { Plan } from '../plan/plan.js';
import type { Decision } from '../planner.js';

export interface RequestOptions {
  /** A repeat within a day gets the first request's result, and starts nothing. Each schedule has its own keys. */
  idempotencyKey?: string;
  caller?: Caller;
}

/** What a user asked of one schedule. */
export interface ScheduleRequest extends RequestOptions {
  key: ScheduleKey;
  action: ChangeAction;
  body: unknown;
}

export function changeOf({ key, action, body, caller = { actor: '' } }: ScheduleRequest, time: number): Change {
  return { time, caller, orgId: key.orgId, kind: 'schedule', name: key.scheduleName, action, after: body };
}

/** Call it under the schedule's row lock, which makes simultaneous repeats take turns. The result is the ids it made. */
export async function decideOnce(
  tx: ScheduleTransaction,
  request: ScheduleRequest,
  now: number,
  decide: () => Promise<{ plans: Plan[]; ids: string[] }>,
): Promise<Decision<string[]>> {
  const { key, idempotencyKey, action, body } = request;
  const fingerprint = hash('sha256', JSON.stringify([action, body]), 'base64url');
  const earlier = idempotencyKey === undefined ? undefined : await tx.recallRequest(key, idempotencyKey);
  if (earlier?.fingerprint === fingerprint) return { plans: [], result: earlier.ids };
  if (earlier) throw new Conflict('This Idempotency-Key was already used for a different request. Send a new key');

  const { plans, ids } = await decide();
  if (idempotencyKey !== undefined) await tx.rememberRequest(key, idempotencyKey, { fingerprint, ids }, now);
  return { plans, result: ids, changes: [changeOf(request, now)] };
}
