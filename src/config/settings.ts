/** Every setting, in groups. A feature receives its group and never sees a key. */

import { alertChannelKeys, alertKeys, metricKeys } from './keys/alerts.js';
import { authKeys, namedKeyKeys, proxyUserKeys } from './keys/auth.js';
import { changeLogKeys } from './keys/change-log.js';
import { conductorKeys } from './keys/conductor.js';
import { databaseKeys } from './keys/database.js';
import { engineKeys, secretKeys } from './keys/engine.js';
import { redisKeys } from './keys/redis.js';
import { retentionKeys } from './keys/retention.js';
import { schedulerKeys } from './keys/scheduler.js';
import { logKeys, serverKeys } from './keys/server.js';
import { httpTaskKeys, sandboxKeys } from './keys/task-limits.js';
import { type Named, namedValues } from './named.js';
import type { Setting, ValuesOf } from './setting.js';

export const settingGroups = {
  server: serverKeys,
  auth: authKeys,
  keys: namedKeyKeys,
  proxyUsers: proxyUserKeys,
  log: logKeys,
  alerts: alertKeys,
  alertChannels: alertChannelKeys,
  metrics: metricKeys,
  database: databaseKeys,
  redis: redisKeys,
  conductor: conductorKeys,
  scheduler: schedulerKeys,
  retention: retentionKeys,
  changeLog: changeLogKeys,
  engine: engineKeys,
  secrets: secretKeys,
  sandbox: sandboxKeys,
  httpTask: httpTaskKeys,
} satisfies Record<string, Record<string, Setting<unknown>>>;

export const allSettings: Setting<unknown>[] = Object.values(settingGroups).flatMap((group) => Object.values(group));

/** The groups whose keys hold `.NAME.`. Their value is a list, with one item for each name. */
const NAMED_GROUPS = ['keys', 'alertChannels'] as const;

type Groups = typeof settingGroups;
type Literal<Key> = string extends Key ? never : Key;
type KeysOf<Group> = {
  [Name in keyof Group]: Group[Name] extends { key: infer Key } ? Literal<Key> : never;
}[keyof Group];

/** The key of every setting, for completion in editors. */
export type SettingKey = { [Group in keyof Groups]: KeysOf<Groups[Group]> }[keyof Groups];

export type Settings = {
  [Group in keyof Groups]: Group extends (typeof NAMED_GROUPS)[number]
    ? Named<Groups[Group]>[]
    : ValuesOf<Groups[Group]>;
} & {
  /** The environment's DOWNBEAT_SECRET_* variables. */
  secretVariables: ReadonlyMap<string, string>;
};

/** The defaults, with `given` values by their keys. */
export function settingsFrom(given: Record<string, string | number | boolean> = {}): Settings {
  const valuesOf = (group: Record<string, Setting<unknown>>): object =>
    Object.fromEntries(Object.entries(group).map(([name, { key, parse }]) => [name, parse(given[key]?.toString())]));
  const groups = Object.entries(settingGroups).map(([name, group]) => [
    name,
    NAMED_GROUPS.some((named) => named === name) ? namedValues(group, given) : valuesOf(group),
  ]);
  return Object.fromEntries([...groups, ['secretVariables', new Map()]]) as Settings;
}
