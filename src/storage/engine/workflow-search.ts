/** The workflow search. Finished and unfinished workflows have indexes of their own, so it asks for each apart. */

import { type Expression, type SqlBool, sql } from 'kysely';
import type { Filter, Search, SearchField } from '../../engine/store.js';
import type { Page } from '../../wire/replies.js';
import { isFinal } from '../../wire/start-request.js';
import type { Column, Sql } from '../database.js';

const COLUMNS: Record<SearchField, Column<'workflow'>> = {
  workflowId: 'id',
  workflowType: 'name',
  version: 'version',
  status: 'status',
  correlationId: 'correlation_id',
  idempotencyKey: 'idempotency_key',
  parentWorkflowId: 'parent_id',
  startTime: 'start_time',
  updateTime: 'update_time',
  endTime: 'end_time',
};

const OPTIONAL_TEXT: ReadonlySet<SearchField> = new Set(['correlationId', 'idempotencyKey', 'parentWorkflowId']);
/** A filter on one of these finds few rows, by an index that the planner must not pass over for one that only sorts. */
const SELECTIVE: ReadonlySet<SearchField> = new Set(['workflowId', ...OPTIONAL_TEXT]);

const namesValues = ({ operator }: Filter): boolean => operator === '=' || operator === 'IN';
const isSelective = (filter: Filter): boolean =>
  SELECTIVE.has(filter.field) && namesValues(filter) && filter.values.every((value) => value !== '');

/** An expression that equals the column, and that no index serves. */
const unindexed = (field: SearchField): Expression<unknown> =>
  sql`coalesce(${sql.ref(COLUMNS[field])}, ${OPTIONAL_TEXT.has(field) ? sql.lit('') : sql.lit(null)})`;

function condition(db: Sql, filter: Filter, hasSelectiveFilter: boolean): Expression<SqlBool> {
  const { field, operator, values } = filter;
  const usesIndex = isSelective(filter) || !(hasSelectiveFilter || OPTIONAL_TEXT.has(field));
  const column = usesIndex ? sql.ref(COLUMNS[field]) : unindexed(field);
  if (operator !== 'IN') return sql`${column} ${sql.raw(operator)} ${values[0]}`;
  if (values.length === 1) return sql`${column} = ${values[0]}`;
  return usesIndex ? db.oneOf(COLUMNS[field], values) : sql`${column} IN (${sql.join<string | number>(values)})`;
}

/** The conditions of each part of the table that can hold a match. */
function parts(db: Sql, { filters, text }: Search, hasSelectiveFilter: boolean): Expression<SqlBool>[] {
  const shared = filters.map((filter) => condition(db, filter, hasSelectiveFilter));
  if (text !== undefined) shared.push(sql`(id = ${text} OR name = ${text} OR correlation_id = ${text})`);
  if (hasSelectiveFilter) return [sql`${sql.join(shared, sql` AND `)}`];
  const statuses = filters.filter((filter) => filter.field === 'status' && namesValues(filter));
  const mayMatch = (finished: boolean): boolean =>
    statuses.every(({ values }) => values.some((status) => isFinal(String(status)) === finished));
  return [true, false].filter(mayMatch).map((finished) => {
    const part = finished ? sql`end_time IS NOT NULL` : sql`end_time IS NULL`;
    return sql`${sql.join([part, ...shared], sql` AND `)}`;
  });
}

async function pageOf(
  db: Sql,
  search: Search,
  wheres: Expression<SqlBool>[],
  hasSelectiveFilter: boolean,
): Promise<string[]> {
  const { order, start, size } = search;
  const keys = [...order, { field: 'workflowId' as const, descending: order[0]?.descending ?? true }];
  const selected = keys.map(({ field }, index) => {
    const key = hasSelectiveFilter || OPTIONAL_TEXT.has(field) ? unindexed(field) : sql.ref(COLUMNS[field]);
    return sql`${key} AS ${sql.ref(`key${index}`)}`;
  });
  const ordering = (nulls: string): Expression<unknown> =>
    sql.raw(keys.map(({ descending }, index) => `key${index} ${descending ? 'DESC' : 'ASC'} ${nulls}`).join());
  const firsts = wheres.map(
    (where) => sql`SELECT * FROM (SELECT id, ${sql.join(selected)} FROM workflow WHERE ${where}
      ORDER BY ${ordering(hasSelectiveFilter ? 'NULLS LAST' : '')} LIMIT ${start + size}) AS part`,
  );
  const { rows } = await sql<{ id: string }>`SELECT id FROM (${sql.join(firsts, sql` UNION ALL `)}) AS found
    ORDER BY ${ordering('NULLS LAST')} LIMIT ${size} OFFSET ${start}`.execute(db.query);
  return rows.map(({ id }) => id);
}

export async function searchWorkflows(db: Sql, search: Search): Promise<Page<string>> {
  const hasSelectiveFilter = search.filters.some(isSelective);
  const wheres = parts(db, search, hasSelectiveFilter);
  const results = wheres.length > 0 && search.size > 0 ? await pageOf(db, search, wheres, hasSelectiveFilter) : [];
  if (search.start === 0 && results.length < search.size) return { totalHits: results.length, results };
  let totalHits = 0;
  for (const where of wheres) {
    const { rows } = await sql<{ hits: number }>`SELECT count(*) AS hits FROM workflow WHERE ${where}`.execute(
      db.query,
    );
    totalHits += rows[0]?.hits ?? 0;
  }
  return { totalHits, results };
}
