/** A long run history for the schedules `idle-10000000` and so on, written in SQL. */

const DAY = 86_400_000;
const RUNS_EACH = 50;

export const series = (count) =>
  `WITH RECURSIVE series(n) AS (SELECT CAST(0 AS BIGINT) UNION ALL SELECT n + 1 FROM series WHERE n + 1 < ${count})`;

export const hex = (store, number) =>
  store === 'sqlite' ? `printf('%012x', ${number})` : `lpad(to_hex(${number}), 12, '0')`;

/** Shaped as real ones are, beginning with the slot. */
const idOf = (store, slot) =>
  `substr(${hex(store, slot)}, 1, 8) || '-' || substr(${hex(store, slot)}, 9) || '-7000-8000-' || ${hex(store, 'n')}`;

/** Building an index afterwards is several times as fast as keeping it while rows are added. */
async function withoutIndexes(sql, table, work) {
  const indexes = await sql.rows(
    sql.store === 'sqlite'
      ? `SELECT name, sql AS definition FROM sqlite_schema WHERE type = 'index' AND tbl_name = '${table}' AND sql IS NOT NULL`
      : `SELECT indexname AS name, indexdef AS definition FROM pg_indexes WHERE tablename = '${table}' AND indexname NOT LIKE '%_pkey'`,
  );
  for (const { name } of indexes) await sql.rows(`DROP INDEX ${name}`);
  await work();
  for (const { definition } of indexes) await sql.rows(definition);
}

/** Fifty daily runs for each schedule, of which one in 47 failed, and 9,900 more for the first schedule. */
export async function fillHistory(sql, schedules) {
  const rows = (count, slot, schedule) =>
    sql.rows(`${series(count)}
    INSERT INTO schedule_history (execution_id, org_id, schedule_name, incarnation, slot, created_time, origin, state,
      workflow_name, workflow_id, zone_id, start_time, end_time)
    SELECT ${idOf(sql.store, slot)}, 'default', 'idle-' || (10000000 + ${schedule}),
      (SELECT incarnation FROM workflow_schedule LIMIT 1), ${slot}, ${slot}, 'cron',
      CASE WHEN n % 47 = 0 THEN 'failed' ELSE 'completed' END, 'flow-' || (${schedule} % 500),
      ${idOf(sql.store, slot)}, 'UTC', ${slot}, ${slot} + 1000 + n % 9000 FROM series`);
  const first = Date.now() - RUNS_EACH * DAY;
  await withoutIndexes(sql, 'schedule_history', async () => {
    await rows(RUNS_EACH * schedules, `(${first} + n * ${Math.floor(DAY / schedules)})`, `(n % ${schedules})`);
    await rows(9900, `(${first} + 1 + n * 400000)`, '0');
  });
  for (const [key, every] of Object.entries({ few: 500, some: 400, many: 10 })) {
    await sql.rows(`INSERT INTO schedule_tag (org_id, schedule_name, position, tag_key, tag_value)
      SELECT org_id, schedule_name, ${every}, '${key}', 'data' FROM workflow_schedule
      WHERE CAST(substr(schedule_name, 6) AS BIGINT) % ${every} = 0`);
  }
  await sql.rows(`INSERT INTO schedule_problem (org_id, schedule_name, problem, since, execution_id)
    SELECT org_id, schedule_name, 'failed', max(slot), max(execution_id) FROM schedule_history
    WHERE org_id = 'default' AND state = 'failed' AND slot > ${Date.now() - DAY} GROUP BY org_id, schedule_name`);
}
