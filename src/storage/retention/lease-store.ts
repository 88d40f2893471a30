/** The rows of the `database` lock. */

import type { LeaseStore } from '../../locks/lock.js';
import type { Sql } from '../database.js';

export class SqlLeaseStore implements LeaseStore {
  constructor(private readonly sql: Sql) {}

  async take(name: string, holder: string, now: number, until: number): Promise<boolean> {
    const term = { holder, expires_at: until };
    const taken = await this.sql.query
      .insertInto('lock_lease')
      .values({ name, ...term })
      .onConflict((conflict) => conflict.column('name').doUpdateSet(term).where('lock_lease.expires_at', '<=', now))
      .executeTakeFirst();
    return Number(taken.numInsertedOrUpdatedRows) === 1;
  }

  async extend(name: string, holder: string, now: number, until: number): Promise<boolean> {
    const { numUpdatedRows } = await this.sql.query
      .updateTable('lock_lease')
      .set({ expires_at: until })
      .where('name', '=', name)
      .where('holder', '=', holder)
      .where('expires_at', '>', now)
      .executeTakeFirst();
    return Number(numUpdatedRows) === 1;
  }

  async drop(name: string, holder: string): Promise<void> {
    await this.sql.query.deleteFrom('lock_lease').where('name', '=', name).where('holder', '=', holder).execute();
  }

  /** Only for when it is certain that no holder lives. */
  async dropAll(): Promise<void> {
    await this.sql.query.deleteFrom('lock_lease').execute();
  }
}
