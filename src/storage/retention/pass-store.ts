/** Reports of passes, and what one pass leaves for the next. */

import { sql } from 'kysely';
import type { Position } from '../../retention/history.js';
import type { PassStore } from '../../retention/stores.js';
import type { PassReport } from '../../wire/retention.js';
import type { Database, Sql } from '../database.js';
import { readMetadata, writeMetadata } from '../metadata.js';
import { storedJson } from './stored-json.js';

const LAST_GOOD_PASS = 'retention-last-good-pass';
const LAST_SLOT = 'retention-last-slot';
const POSITIONS = 'retention-positions';

/** A claim this far ahead was made under a clock that has since been put right, and must not keep the cleaner idle. */
const CLOCK_STEP = 3_600_000;

/** Runs in the transaction that saves the last report of a real pass. */
export type PassListener = (tx: Sql, report: PassReport) => Promise<void>;

export class SqlPassStore implements PassStore {
  constructor(
    private readonly database: Database,
    private readonly onEnded?: PassListener,
  ) {}

  save(report: PassReport): Promise<void> {
    const { id, state, dryRun, endTime } = report;
    const row = { id, state, saved_at: this.database.clock.now(), report: JSON.stringify(report) };
    return this.database.transaction(async (tx) => {
      await tx.insertMany('retention_pass', [row], { updateOn: ['id'] });
      if (state === 'COMPLETED' && !dryRun) await writeMetadata(tx, LAST_GOOD_PASS, String(endTime));
      if (state !== 'RUNNING' && !dryRun) await this.onEnded?.(tx, report);
    });
  }

  async find(id: string): Promise<PassReport | undefined> {
    const passes = this.database.query.selectFrom('retention_pass').select('report');
    const row = await passes.where('id', '=', id).executeTakeFirst();
    return row && storedJson(row.report);
  }

  async list(start: number, size: number): Promise<PassReport[]> {
    const passes = this.database.reader().query.selectFrom('retention_pass').select('report').orderBy('seq', 'desc');
    return (await passes.limit(size).offset(start).execute()).map((row) => storedJson(row.report));
  }

  async realPassesAfter(id: string): Promise<PassReport[]> {
    const passes = this.database.query.selectFrom('retention_pass');
    const later = passes.select('report').where('seq', '>', passes.select('seq').where('id', '=', id));
    const reports = (await later.execute()).map((row) => storedJson<PassReport>(row.report));
    return reports.filter(({ dryRun }) => !dryRun);
  }

  async requestStop(id: string, reason: string): Promise<void> {
    const update = this.database.query.updateTable('retention_pass').set({ stop_reason: reason });
    await update.where('id', '=', id).where('stop_reason', 'is', null).execute();
  }

  async stopReason(id: string): Promise<string | undefined> {
    const passes = this.database.query.selectFrom('retention_pass').select('stop_reason');
    return (await passes.where('id', '=', id).executeTakeFirst())?.stop_reason ?? undefined;
  }

  async closeAbandoned(savedBefore: number): Promise<PassReport[]> {
    const { query } = this.database;
    const running = query
      .selectFrom('retention_pass')
      .selectAll()
      .where('state', '=', sql.lit('RUNNING' as const));
    const closed: PassReport[] = [];
    for (const row of await running.where('saved_at', '<', savedBefore).execute()) {
      const report: PassReport = {
        ...storedJson<PassReport>(row.report),
        state: 'INTERRUPTED',
        endTime: row.saved_at,
        error: 'Its node stopped without finishing it. The audit has every deletion; these counts may lack the last.',
      };
      const { numUpdatedRows } = await query
        .updateTable('retention_pass')
        .set({ state: report.state, report: JSON.stringify(report) })
        .where((eb) => eb.and({ id: row.id, state: row.state, saved_at: row.saved_at }))
        .executeTakeFirst();
      if (Number(numUpdatedRows) > 0) closed.push(report);
    }
    return closed;
  }

  async keepLatest(count: number): Promise<void> {
    const { query } = this.database;
    const newestFirst = query.selectFrom('retention_pass').select('seq').orderBy('seq', 'desc');
    const surplus = await newestFirst.limit(1).offset(count).executeTakeFirst();
    if (surplus) await query.deleteFrom('retention_pass').where('seq', '<=', surplus.seq).execute();
  }

  async lastGoodPassTime(): Promise<number | undefined> {
    const time = await readMetadata(this.database, LAST_GOOD_PASS);
    return time === undefined ? undefined : Number(time);
  }

  claimSlot(slot: number): Promise<boolean> {
    return this.database.transaction(async (tx) => {
      await tx.serializeOn(LAST_SLOT);
      const last = Number((await readMetadata(tx, LAST_SLOT)) ?? 0);
      if (slot <= last && last - slot < CLOCK_STEP) return false;
      await writeMetadata(tx, LAST_SLOT, String(slot));
      return true;
    });
  }

  async readPositions(): Promise<Map<string, Position>> {
    return new Map(storedJson<[string, Position][]>((await readMetadata(this.database, POSITIONS)) ?? '[]'));
  }

  savePositions(positions: ReadonlyMap<string, Position>): Promise<void> {
    return writeMetadata(this.database, POSITIONS, JSON.stringify([...positions]));
  }
}
