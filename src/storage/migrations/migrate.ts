/**
 * Brings a database to this version's format. A new database is created in one transaction. An existing one is marked
 * with the new format first, so that older versions refuse it, and is then changed step by step. Each step commits
 * with a record of its progress, so the next start resumes a migration that was killed.
 */

import { sql } from 'kysely';
import { SECOND } from '../../common/clock.js';
import { StartupError } from '../../common/errors.js';
import { giveWay } from '../../common/give-way.js';
import type { Log } from '../../common/log.js';
import type { Sql } from '../database.js';
import { readMetadata, writeMetadata } from '../metadata.js';
import { dialects } from './dialect.js';
import { FORMAT_KEY, FORMATS, newerFormatMessage } from './formats.js';
import { createIndex, type Step } from './steps.js';

/** What a migration needs of a database. Nothing here has a timeout. */
export interface MigrationTarget {
  transaction<Result>(work: (tx: Sql) => Promise<Result>): Promise<Result>;
  /** Runs `work` while no other node migrates. */
  exclusively(work: () => Promise<void>): Promise<void>;
  /** Called before a database of format `from` is first changed. It makes a backup, or throws to refuse. */
  prepare(from: number): Promise<void>;
  /** Builds an index outside any transaction, and may be repeated. Without this, a plain statement builds it. */
  buildIndex?(step: Extract<Step, { kind: 'index' }>): Promise<void>;
}

type Formats = typeof FORMATS;
/** `key` is where the step's progress is stored: DONE, or a cursor after CURSOR. */
type PendingStep = Step & { key: string };

const PROGRESS = 'migration/';
const DONE = 'done';
const CURSOR = 'after ';
const REPORT_EVERY = 5 * SECOND;

async function inspect(tx: Sql, formats: Formats): Promise<{ found: number; pending: PendingStep[] }> {
  await tx.serializeOn('migrations');
  await sql`CREATE TABLE IF NOT EXISTS downbeat_fact (name TEXT PRIMARY KEY, value TEXT NOT NULL)`.execute(tx.query);
  const found = Number((await readMetadata(tx, FORMAT_KEY)) ?? 0);
  if (found > formats.length) throw new StartupError(newerFormatMessage(found));

  const steps = formats.flatMap((migrations, index) =>
    // Format 1 was always created whole, and has no progress records.
    index === 0 && found > 0
      ? []
      : migrations
          .flatMap((migration) => migration(dialects[tx.dialect]))
          .map((step) => ({ ...step, key: `${PROGRESS}${index + 1}/${step.name}` })),
  );
  const keys = steps.map(({ key }) => key);
  const repeated = keys.find((key, index) => keys.indexOf(key) !== index);
  if (repeated) throw new Error(`Two migration steps are named ${repeated}`);
  const finished = tx.query.selectFrom('downbeat_fact').select('name').where('value', '=', DONE);
  const done = new Set((await finished.execute()).map(({ name }) => name));
  return { found, pending: steps.filter(({ key }) => !done.has(key)) };
}

/** Runs a step, or one batch of it, and records that. Returns whether the step has finished. */
async function advance(tx: Sql, step: PendingStep): Promise<boolean> {
  // The transaction of a node that was just killed may still be committing.
  await tx.serializeOn('migrations');
  const progress = await readMetadata(tx, step.key);
  if (progress === DONE) return true;
  let cursor: string | undefined;
  if (step.kind === 'batches') cursor = await step.batch(tx, progress?.slice(CURSOR.length));
  else
    for (const text of step.kind === 'index' ? [createIndex(step)] : step.statements)
      await sql.raw(text).execute(tx.query);
  await writeMetadata(tx, step.key, cursor === undefined ? DONE : CURSOR + cursor);
  return cursor === undefined;
}

async function runStep(target: MigrationTarget, step: PendingStep, log: Log, position: string): Promise<void> {
  const details = { step: step.name, position };
  log.info(details, 'Migration step started');
  let batches = 0;
  const report = (): void => {
    log.info({ ...details, ...(step.kind === 'batches' && { batches }) }, 'Migration step is still running');
  };
  const timer = setInterval(report, REPORT_EVERY);
  try {
    if (step.kind === 'index' && target.buildIndex) {
      await target.buildIndex(step);
      return await target.transaction((tx) => writeMetadata(tx, step.key, DONE));
    }
    while (!(await target.transaction((tx) => advance(tx, step)))) {
      batches++;
      await giveWay();
    }
  } finally {
    clearInterval(timer);
  }
}

export async function migrate(target: MigrationTarget, log: Log, formats: Formats = FORMATS): Promise<void> {
  const mark = (tx: Sql): Promise<void> => writeMetadata(tx, FORMAT_KEY, String(formats.length));
  const isCurrent = await target.transaction(async (tx) => {
    const { found, pending } = await inspect(tx, formats);
    if (found > 0) return found === formats.length && pending.length === 0;
    for (const step of pending) while (!(await advance(tx, step)));
    await mark(tx);
    return true;
  });
  if (isCurrent) return;

  await target.exclusively(async () => {
    const { found, pending } = await target.transaction((tx) => inspect(tx, formats));
    const details = { format: formats.length, steps: pending.length };
    if (found < formats.length) {
      await target.prepare(found);
      await target.transaction(mark);
      log.info({ from: found, ...details }, 'Migrating the database. If it is stopped, the next start resumes');
    } else if (pending.length > 0) {
      log.info(details, 'Resuming the migration of the database');
    } else {
      return;
    }
    for (const [index, step] of pending.entries()) await runStep(target, step, log, `${index + 1}/${pending.length}`);
    log.info(details, 'The database is migrated');
  });
}
