/** A change as a feature hands it to its store, which writes it to the change log in the transaction that makes it. */

import { isDeepStrictEqual } from 'node:util';
import type { ChangeAction, ChangeKind } from '../wire/changes.js';
import type { Caller } from './caller.js';
import { parseJson, stringifyJson } from './json.js';

export interface Change {
  time: number;
  caller: Caller;
  /** For the scheduler's changes. The rest belongs to the default org. */
  orgId?: string;
  kind: ChangeKind;
  name: string;
  action: ChangeAction;
  revision?: number;
  before?: unknown;
  after?: unknown;
}

/** The action for something that is only ever saved or deleted. */
export function actionBetween(before: unknown, after: unknown): ChangeAction {
  if (before === undefined) return 'create';
  return after === undefined ? 'delete' : 'update';
}

/** As they would be stored: the order of keys, and keys that are undefined, do not count. */
export function isSameJson(one: unknown, other: unknown): boolean {
  const [first, second] = [stringifyJson(one), stringifyJson(other)];
  return first === second || (first.length === second.length && isDeepStrictEqual(parseJson(first), parseJson(second)));
}
