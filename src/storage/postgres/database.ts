/** A PostgreSQL database that any number of nodes share. An outage fails calls quickly and is waited out. */

import { Kysely } from 'kysely';
import type { Clock } from '../../common/clock.js';
import { codeOf } from '../../common/errors.js';
import type { Log } from '../../common/log.js';
import type { Database, DatabaseOptions } from '../database.js';
import { migrate } from '../migrations/migrate.js';
import { readers } from '../reader.js';
import type { Tables } from '../tables/index.js';
import { Topics } from '../topics.js';
import { reachSchema } from './current-schema.js';
import { PostgresDriver } from './driver.js';
import { DEADLOCK, unreachable } from './faults.js';
import { Heartbeat } from './heartbeat.js';
import { postgresMigrationTarget } from './migration-target.js';
import { postgresSql } from './sql.js';
import { parameterOf, warnOfIgnoredParameters } from './url-parameters.js';

const ATTEMPTS = 5;

async function againAfterDeadlock<Result>(log: Log, transaction: () => Promise<Result>): Promise<Result> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await transaction();
    } catch (error) {
      if (codeOf(error) !== DEADLOCK || attempt === ATTEMPTS) throw error;
      log.warn({ attempt }, 'A transaction met a deadlock and will be retried');
    }
  }
}

export async function openPostgres(options: DatabaseOptions, log: Log, clock?: Clock): Promise<Database> {
  const { directUrl } = options;
  warnOfIgnoredParameters(options, log);
  const searchPath = parameterOf(options.url, 'currentSchema');
  const main = await reachSchema(options.url, searchPath, options, log);
  if (directUrl) await main.connection.client.end();
  const own = directUrl ? await reachSchema(directUrl, searchPath, options, log) : main;
  if (!directUrl && own.isPooled) {
    log.info({}, "Behind a pooler, other nodes' changes are found by polling; see downbeat.database.direct-url");
  }

  const driver = new PostgresDriver(main.config, options);
  const query = new Kysely<Tables>({ dialect: driver.dialect() });
  const topics = new Topics(log, (notice) => heartbeat.send(notice));
  const heartbeat: Heartbeat = new Heartbeat({
    config: own.config,
    timeout: options.connectTimeout,
    isDirect: directUrl !== undefined,
    log,
    onNotice: (notice) => topics.deliver(notice),
    onNoReply: (fault) => driver.dropAll(fault),
    onFormat(fault) {
      driver.refusal = fault;
    },
  });
  const close = async (): Promise<void> => {
    await driver.destroy();
    await heartbeat.stop();
  };
  try {
    const target = postgresMigrationTarget(own, options, log);
    await migrate(target, log).finally(target.close);
    await heartbeat.start(own);
  } catch (error) {
    own.connection.drop(unreachable(error));
    await close();
    throw error;
  }

  const reader = readers(driver.dialect(), Math.floor(options.poolSize / 2), driver.read);
  const columnTypes = new Map();
  return {
    ...postgresSql(query, { columnTypes, notify: topics.notify }),
    reader: (signal) => postgresSql(reader(signal), { columnTypes, notify: topics.notify }),
    name: 'database',
    clock: clock ?? heartbeat.clock,
    transaction: (work) =>
      againAfterDeadlock(log, () =>
        topics.afterCommit((notify) =>
          query.transaction().execute((tx) => work(postgresSql(tx, { columnTypes, notify }))),
        ),
      ),
    listen: topics.listen,
    hearsAllNodes: () => heartbeat.isListening,
    reclaimSpace: async () => false,
    health: () => heartbeat.health(),
    close,
  };
}
