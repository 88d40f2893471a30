/** All of the scheduler's storage, on one database. */

import type { SchedulerStores } from '../../scheduler/scheduler.js';
import type { Database } from '../database.js';
import { SqlCatalog } from './catalog.js';
import { SqlSchedulerDAO } from './dao.js';
import { SqlDueQueue } from './due-queue.js';
import { SqlHistory } from './history.js';
import { SqlLeases } from './leases.js';

export function schedulerStores(database: Database): SchedulerStores {
  return {
    dao: new SqlSchedulerDAO(database),
    queue: new SqlDueQueue(database),
    leases: new SqlLeases(database),
    history: new SqlHistory(database),
    catalog: new SqlCatalog(database),
    isShared: database.dialect === 'postgres',
  };
}
