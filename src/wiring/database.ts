/** Opens the database for a server: alone if it is a SQLite file, and with the engine that it was first used with. */

import type { Clock } from '../common/clock.js';
import { isPostgresUrl } from '../common/database-url.js';
import { StartupError } from '../common/errors.js';
import type { Log } from '../common/log.js';
import type { Settings } from '../config/settings.js';
import type { Database } from '../storage/database.js';
import { initMetadata } from '../storage/metadata.js';
import { openDatabase } from '../storage/open.js';
import { refuseIfCopying } from '../storage/transfer/marks.js';
import type { Teardown } from './teardown.js';

export function engineOf(settings: Settings): 'built-in' | 'attached' {
  return settings.conductor.url ? 'attached' : 'built-in';
}

/** Records name workflows that only one engine knows, and the other would start their pending slots again. */
async function refuseOtherEngine(database: Database, settings: Settings): Promise<void> {
  const remembered = await initMetadata(database, 'engine', engineOf(settings));
  if (remembered === engineOf(settings)) return;
  const [use, advice] =
    remembered === 'attached'
      ? ['attached to a Conductor server', 'Pass --conductor']
      : ['with the built-in engine', 'Leave out --conductor'];
  throw new StartupError(
    `This database was used ${use}, and cannot change engines. ${advice}, or choose another --database ` +
      'and move the schedules with "downbeat export" and "downbeat apply".',
  );
}

export async function wireDatabase(settings: Settings, log: Log, teardown: Teardown, clock?: Clock): Promise<Database> {
  if (!isPostgresUrl(settings.database.url)) {
    const { claimFile } = await import('../storage/sqlite/claim.js');
    const release = claimFile(settings.database.url);
    teardown.add(async () => release());
  }
  const database = await openDatabase(settings.database, log, clock);
  teardown.add(() => database.close());
  await refuseIfCopying(database);
  await refuseOtherEngine(database, settings);
  return database;
}
