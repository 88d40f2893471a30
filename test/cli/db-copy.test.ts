import { writeFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { HOUR } from '../../src/common/clock.js';
import { copyOfSaved } from '../released/saved-database.js';
import { recordsOf, SETTINGS, statusOf, T0 } from '../released/story.js';
import { testApp } from '../support/app.js';
import { downbeat } from '../support/command-line.js';
import { eventually } from '../support/eventually.js';
import { ManualClock } from '../support/manual-clock.js';
import { runDownbeat } from '../support/servers/downbeat.mjs';
import { queryOnce } from '../support/servers/postgres.mjs';
import { countRows, withSql } from '../support/servers/sql.mjs';
import { emptyDatabase, postgresUrl, testDatabase } from '../support/stores.js';

const copy = (from, to) => downbeat(['db', 'copy', from, to]);
const serve = (url, { settings, ...options } = {}) =>
  testApp({ settings: { ...SETTINGS, ...settings, 'downbeat.database.url': url }, ...options });

async function setUp() {
  return { ...(await copyOfSaved(1, 'sqlite')), target: await emptyDatabase('postgres') };
}

/** Makes the target run `body` for each task that is written, or with `deferred` when the copy commits. */
async function onTaskWritten(target, body, deferred = false) {
  await (await testDatabase('postgres', { url: target })).close();
  await queryOnce(
    target,
    `CREATE FUNCTION meddle() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN ${body}; RETURN NEW; END $$`,
  );
  const when = deferred
    ? 'CONSTRAINT TRIGGER meddle AFTER INSERT ON task INITIALLY DEFERRED'
    : 'TRIGGER meddle BEFORE INSERT ON task';
  await queryOnce(target, `CREATE ${when} FOR EACH ROW EXECUTE FUNCTION meddle()`);
  return () => queryOnce(target, 'DROP FUNCTION meddle CASCADE');
}

describe.skipIf(!postgresUrl)('db copy', () => {
  it('moves everything, and the work carries on there and nowhere else', async () => {
    const { url, target, replies, ids, now } = await setUp();
    await withSql(url, (sql) => sql.rows('CREATE TABLE notes_of_mine (text TEXT)'));
    expect(await copy(url, target)).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^Copied and verified \d+ rows/),
      stderr: expect.stringMatching(/\(100%\).*notes_of_mine is not Downbeat's/s),
    });
    await expect(serve(url)).rejects.toThrow(/was copied to postgres:\/\/127\.0\.0\.1/);
    expect((await copy(url, target)).stdout).toContain('had already finished');
    const second = await emptyDatabase('postgres');
    expect((await copy(url, second)).stderr).toContain('was already copied');
    expect(await countRows(second, 'pg_tables WHERE schemaname = current_schema()')).toBe(0);

    const clock = new ManualClock(now);
    const reader = await serve(target, { clock, settings: { 'conductor.scheduler.enabled': false } });
    for (const [path, body] of replies) expect({ path, body: await reader.get(path) }).toMatchObject({ path, body });
    await reader.stop();

    const app = await serve(target, { clock, settings: { 'conductor.workflow-history-cleanup.batch-size': 100 } });
    await app.post(`/api/tasks/${ids.taskId}/log`, 'a line that needs a new id');
    await app.post('/api/tasks', { workflowInstanceId: ids.working, taskId: ids.taskId, status: 'COMPLETED' });
    expect(await statusOf(app, ids.working)).toBe('COMPLETED');
    clock.set(T0 + 4 * HOUR);
    const hoursRun = async () =>
      (await recordsOf(app, 'catch-up'))
        .filter(({ state }) => state === 'EXECUTED')
        .map(({ scheduledTime }) => (scheduledTime - T0) / HOUR)
        .sort((a, b) => a - b);
    await eventually(clock, hoursRun).toEqual([-1, 0, 1, 2, 3, 4]);
    await eventually(clock, () => statusOf(app, ids.sleeping)).toBe('COMPLETED');
    expect((await app.post('/api/retention/runs?wait=true&dryRun=true')).state).toBe('COMPLETED');
  });

  it('streams a table of many batches, with text of any kind', async () => {
    const { url, target } = await setUp();
    const rows = `WITH RECURSIVE series(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM series WHERE n < 12000)
      INSERT INTO task_log (workflow_id, seq, created_time, line)
      SELECT 'large', n, -n, '🐝 \\u0000 "' || char(10, 31) || hex(zeroblob(n % 7 * 50)) FROM series`;
    await withSql(url, (sql) => sql.rows(rows));
    await runDownbeat(['db', 'copy', url, target]).succeeded();
    expect(await countRows(target, "task_log WHERE workflow_id = 'large'")).toBe(12_000);
  });

  it('refuses a source that is in use, a target that is not empty, and arguments in the wrong order', async () => {
    const { url, target } = await setUp();
    const running = await testApp();
    expect((await copy(running.databaseUrl, target)).stderr).toContain(
      'in use by another Downbeat process. Stop it before you copy.',
    );
    const inUse = (await copyOfSaved(1, 'postgres')).url;
    expect((await copy(url, inUse)).stderr).toContain('is not empty');
    expect(await countRows(inUse, "downbeat_fact WHERE name LIKE 'migration/%'")).toBe(0);
    writeFileSync(`${url}.empty`, '');
    for (const file of [`${url}.absent`, `${url}.empty`]) {
      expect((await copy(file, target)).stderr).toContain('There is no database');
    }
    expect(await copy(target, url)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('must be a SQLite file'),
    });
    await serve(url);
  });

  it("names the target's schema, and warns of a URL parameter that has no effect", async () => {
    const { url, target } = await setUp();
    const schema = new URL(target).username;
    expect(await copy(url, `${target}?currentSchema=${schema}&schema=other`)).toMatchObject({
      stdout: expect.stringContaining(`?currentSchema=${schema}. `),
      stderr: expect.stringContaining('"schema" is ignored'),
    });
  });

  it('notices a value that was stored wrongly, and leaves the source in use', async () => {
    const { url, target } = await setUp();
    await onTaskWritten(target, 'NEW.revision := NEW.revision + 1');
    expect(await copy(url, target)).toMatchObject({ code: 1, stderr: expect.stringContaining('task differs') });
    await expect(serve(target)).rejects.toThrow('has not finished');
    await serve(url);
  });

  it.for([
    ['while it writes', 'PERFORM pg_sleep(0.05)', false],
    ['between marking the source and committing', "PERFORM pg_sleep(1); RAISE 'the commit is lost'", true],
  ])('leaves no usable copy when it is killed %s, and finishes when run again', async ([, body, deferred]) => {
    const { url, target } = await setUp();
    const stopMeddling = await onTaskWritten(target, body, deferred);
    const copying = runDownbeat(['db', 'copy', url, target]);
    const sleeping = "pg_stat_activity WHERE usename = session_user AND wait_event = 'PgSleep'";
    await expect.poll(() => countRows(target, sleeping)).toBe(1);
    await copying.kill();
    await stopMeddling();
    expect(await countRows(target, 'workflow_schedule')).toBe(0);
    await expect(serve(target)).rejects.toThrow('has not finished');
    expect((await copy(url, target)).code).toBe(0);
    expect(await countRows(target, 'task')).toBe(await countRows(url, 'task'));
  });
});
