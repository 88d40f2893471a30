/** The fields in which two versions of something differ. */

import { isJsonObject, stringifyJson } from '../../api/json.js';

export interface Difference {
  /** As in the API, with dots: `policy.overlap`. */
  path: string;
  before: unknown;
  after: unknown;
}

/** An empty list or object says no more than a missing one. */
const textOf = (value: unknown): string =>
  value === undefined ? '' : stringifyJson(value).replace(/^(\[\]|\{\})$/, '');

/** Objects are compared field by field, and lists as a whole. */
export function differences(before: unknown, after: unknown, path = ''): Difference[] {
  const [one, other] = [before === undefined ? {} : before, after === undefined ? {} : after];
  if (isJsonObject(one) && isJsonObject(other)) {
    const fieldOf = (object: typeof one, key: string): unknown =>
      Object.hasOwn(object, key) ? object[key] : undefined;
    return Object.keys({ ...one, ...other }).flatMap((key) =>
      differences(fieldOf(one, key), fieldOf(other, key), path ? `${path}.${key}` : key),
    );
  }
  return textOf(before) === textOf(after) ? [] : [{ path, before, after }];
}

const SET_BY_SERVER = ['createTime', 'createdBy', 'updatedTime', 'updatedBy', 'nextRunTime', 'revision'];
const NOT_SETTINGS = ['paused', 'pausedReason', 'pausedUntil', 'pausedByOwner', 'managedBy'];

function without(value: unknown, fields: readonly string[]): unknown {
  return isJsonObject(value)
    ? Object.fromEntries(Object.entries(value).filter(([key]) => !fields.includes(key)))
    : value;
}

/** A schedule without the fields that change at every save or slot. */
export const contentOf = (schedule: unknown): unknown => without(schedule, SET_BY_SERVER);

/** What a restore replaces. */
export const settingsOf = (schedule: unknown): unknown => without(contentOf(schedule), NOT_SETTINGS);
