/** All of the scheduler's storage, on one database. */

import type { SchedulerStores } from '../../scheduler/scheduler.js';
import type { Database } from '../database.js';
import { restorePause } from '../transfer/marks.js';
import { SqlCatalog } from './catalog.js';
import { SqlSchedulerDAO } from './dao.js';
import { SqlDueQueue } from './due-queue.js';
import { SqlHistoryReader } from './history/history-reader.js';
import { SqlHistoryUpkeep } from './history/upkeep.js';
import { HistoryWriter } from './history/writer.js';
import { SqlLeases } from './leases.js';
import { SqlRecords } from './records.js';

export function schedulerStores(database: Database, writer = new HistoryWriter(database)): SchedulerStores {
  return {
    dao: new SqlSchedulerDAO(database),
    queue: new SqlDueQueue(database, writer),
    leases: new SqlLeases(database, writer),
    records: new SqlRecords(database),
    history: new SqlHistoryReader(database),
    upkeep: new SqlHistoryUpkeep(database, writer),
    catalog: new SqlCatalog(database),
    restorePause: restorePause(database, 'firing'),
    isShared: database.dialect === 'postgres',
  };
}
