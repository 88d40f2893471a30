/** The built-in engine's finished workflows, by their end. */

import { type SelectQueryBuilder, sql } from 'kysely';
import { giveWay } from '../../common/give-way.js';
import type { CandidatePage, Count, IndexDAO, Position, TimeWindow } from '../../retention/history.js';
import type { FinishedStatus } from '../../wire/retention.js';
import type { Sql } from '../database.js';
import type { Tables } from '../tables/index.js';

const COUNTED_AT_ONCE = 50_000;
const IDS_AT_ONCE = 10_000;

type Positions = SelectQueryBuilder<Tables, 'workflow', Position>;

export class BuiltInIndex implements IndexDAO {
  readonly outOfReach = [];

  constructor(private readonly database: Sql) {}

  async searchArchivableWorkflows(window: TimeWindow, limit: number, after?: Position): Promise<CandidatePage> {
    const rows = await this.inOrder(window, after)
      .limit(limit + 1)
      .execute();
    return { ids: rows.slice(0, limit).map(({ id }) => id), next: rows.length > limit ? rows[limit - 1] : undefined };
  }

  /** In strides, so that millions of rows keep neither SQLite's one connection nor the event loop for long. */
  async countFinished(window: TimeWindow): Promise<Count> {
    let after: Position | undefined;
    for (let counted = 0; ; counted += COUNTED_AT_ONCE) {
      const rest = this.inOrder(window, after);
      after = await rest
        .limit(1)
        .offset(COUNTED_AT_ONCE - 1)
        .executeTakeFirst();
      if (!after) {
        const few = rest.clearSelect().clearOrderBy().select(sql<number>`count(*)`.as('count'));
        return { count: counted + (await few.executeTakeFirstOrThrow()).count, atLeast: false };
      }
      await giveWay();
    }
  }

  async latestFinished(workflowName: string, statuses: readonly FinishedStatus[], count: number): Promise<string[]> {
    const rows = await this.database.query
      .selectFrom('workflow')
      .select('id')
      .where('name', '=', workflowName)
      .where('end_time', 'is not', null)
      .where(this.database.oneOf('status', statuses))
      .orderBy('end_time', 'desc')
      .orderBy('id', 'desc')
      .limit(count)
      .execute();
    return rows.map(({ id }) => id);
  }

  async *withCorrelationId(correlationId: string): AsyncIterable<string[]> {
    const matching = this.database.query
      .selectFrom('workflow')
      .select('id')
      .where('correlation_id', '=', correlationId);
    for (let after: string | undefined = ''; after !== undefined; ) {
      const rows: { id: string }[] = await matching.where('id', '>', after).orderBy('id').limit(IDS_AT_ONCE).execute();
      yield rows.map(({ id }) => id);
      after = rows[IDS_AT_ONCE - 1]?.id;
    }
  }

  private inOrder({ from, before }: TimeWindow, after: Position | undefined): Positions {
    // One lower bound only, or SQLite may seek to the window's start and scan from there.
    const lowerBound = after
      ? sql<boolean>`(end_time, id) > (${after.time}, ${after.id})`
      : sql<boolean>`end_time >= ${from}`;
    return this.database.query
      .selectFrom('workflow')
      .select([sql<number>`end_time`.as('time'), 'id'])
      .where('end_time', 'is not', null)
      .where(lowerBound)
      .where('end_time', '<', before)
      .orderBy('end_time')
      .orderBy('id');
  }
}
