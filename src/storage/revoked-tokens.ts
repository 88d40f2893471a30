/** Tokens that were logged out. A row is needed only until its token expires. */

import { DAY } from '../common/clock.js';
import type { Database } from './database.js';

/** Rows outlive their tokens by this long, so that a wrong clock cannot bring a token back. */
const MARGIN = 30 * DAY;

export class SqlRevokedTokens {
  readonly isShared: boolean;

  constructor(private readonly database: Database) {
    this.isShared = database.dialect === 'postgres';
  }

  async has(id: string): Promise<boolean> {
    const row = this.database.query.selectFrom('revoked_token').select('id').where('id', '=', id);
    return (await row.executeTakeFirst()) !== undefined;
  }

  async add(id: string, expiry: number): Promise<void> {
    const { query, clock } = this.database;
    await this.database.insertMany('revoked_token', [{ id, expiry_time: expiry }], 'ignore');
    const expired = query
      .selectFrom('revoked_token')
      .select('id')
      .where('expiry_time', '<', clock.now() - MARGIN);
    await query.deleteFrom('revoked_token').where('id', 'in', expired.limit(100)).execute();
  }
}
