/** What the services behind the scheduler's routes share. */

import type { Clock } from '../../common/clock.js';
import { Conflict, NotFound } from '../../common/errors.js';
import type { RestorePause } from '../../common/restore-pause.js';
import type { Catalog } from '../catalog.js';
import type { DueQueue, Rows } from '../due-queue.js';
import type { SlotPath } from '../firing/slot-path.js';
import type { HistoryReader } from '../history/store.js';
import type { ScheduleKey, StoredSchedule } from '../model.js';
import type { OrgProvider } from '../org.js';
import type { Planner } from '../planner.js';
import type { Records } from '../record-store.js';
import type { SchedulerDAO } from '../scheduler-dao.js';

export interface Context {
  org: OrgProvider;
  dao: SchedulerDAO;
  queue: DueQueue;
  records: Records;
  history: HistoryReader;
  catalog: Catalog;
  planner: Planner;
  path: SlotPath;
  restorePause: RestorePause;
  clock: Clock;
  defaultZone: string;
  /** Whether this node fires. */
  enabled: boolean;
}

export function keyFor({ org }: Context, scheduleName: string): ScheduleKey {
  return { orgId: org.getOrgId(), scheduleName };
}

export function noSuchSchedule(name: string): NotFound {
  return new NotFound(`Schedule '${name}' not found`);
}

export function entryIn({ entries, unreadable }: Rows, name: string): StoredSchedule {
  const entry = entries.find(({ scheduleName }) => scheduleName === name);
  if (entry) return entry;
  const damaged = unreadable.find(({ scheduleName }) => scheduleName === name);
  if (!damaged) throw noSuchSchedule(name);
  throw new Conflict(`Schedule '${name}' cannot be read (${damaged.problem}). Save over it or delete it.`);
}

/** As a summary: without the workflow's input, which may be large. */
export async function readEntry({ catalog, org }: Context, name: string): Promise<StoredSchedule> {
  return entryIn(await catalog.summaries(org.getOrgId(), [name]), name);
}

export function listed(names: readonly string[]): string {
  const shown = names.slice(0, 5).map((name) => `'${name}'`);
  return `${shown.join(', ')}${names.length > shown.length ? ' and more' : ''}`;
}
