import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { initMetadata, readMetadata, writeMetadata } from '../../src/storage/metadata.js';
import { emptyDatabase, onEachStore, testDatabase } from '../support/stores.js';

onEachStore('the database', (store) => {
  const metadata = (database, names) =>
    database.query
      .selectFrom('downbeat_fact')
      .selectAll()
      .where(database.oneOf('name', names))
      .orderBy('name')
      .execute();

  test('many rows are inserted and updated with their text unchanged', async () => {
    const database = await testDatabase(store);
    const odd = ['a"b', 'c\\d', 'NULL', '{e,f}', '日本語'];
    const rows = odd.map((text, index) => ({ name: `${index}${text}`, value: text }));
    expect(await database.insertMany('downbeat_fact', rows)).toBe(5);
    expect(await database.insertMany('downbeat_fact', rows, 'ignore')).toBe(0);
    const changed = rows.map(({ name, value }) => ({ name, value: `${value}'` }));
    expect(await database.updateMany('downbeat_fact', ['name'], [...changed, { name: 'absent', value: '' }])).toBe(5);
    const names = rows.map(({ name }) => name);
    expect(await metadata(database, names)).toEqual(changed);
  });

  test.each([1, 49, 50, 123])(
    '%i rows are updated by their keys, whichever columns are the same in all',
    async (count) => {
      const database = await testDatabase(store);
      const keysIn = (org_id) => Array.from({ length: count }, (_, n) => ({ org_id, schedule_name: `${1000 + n}` }));
      const blank = { workflow_name: '', json_data: '', last_slot: 1, next_run_time: 1 };
      const others = keysIn('b').map((key) => ({ ...key, ...blank }));
      await database.insertMany('workflow_schedule', [...keysIn('a').map((key) => ({ ...key, ...blank })), ...others]);
      const changes = keysIn('a').map((key, n) => ({ last_slot: null, ...key, next_run_time: n, json_data: 'same' }));
      expect(await database.updateMany('workflow_schedule', ['org_id', 'schedule_name'], changes)).toBe(count);
      const stored = database.query.selectFrom('workflow_schedule').select(Object.keys(others[0]));
      expect(await stored.orderBy('org_id').orderBy('schedule_name').execute()).toEqual([
        ...changes.map((change) => ({ ...blank, ...change })),
        ...others,
      ]);
    },
  );

  test('many rows keep whole numbers of every size and sign, and nulls', async () => {
    const database = await testDatabase(store);
    const times = [0, -1, 2 ** 31, 2 ** 32, -(2 ** 32) - 1, Number.MAX_SAFE_INTEGER, Number.MIN_SAFE_INTEGER, null];
    const rows = times.map((time, index) => ({
      schedule_name: `${index}`,
      workflow_name: '',
      json_data: '😀',
      next_run_time: time,
      paused: time === null ? null : -index - 1,
    }));
    await database.insertMany('workflow_schedule', rows);
    const stored = database.query.selectFrom('workflow_schedule').select(Object.keys(rows[0])).orderBy('schedule_name');
    expect(await stored.execute()).toEqual(rows);
  });

  test('a transaction that throws leaves nothing behind and tells nobody', async () => {
    const database = await testDatabase(store);
    const heard = [];
    database.listen('topic', (payload) => heard.push(payload));
    const failing = database.transaction(async (tx) => {
      await writeMetadata(tx, 'a', '1');
      await tx.notify('topic', 'lost');
      throw new Error('no');
    });
    await expect(failing).rejects.toThrow('no');
    await database.transaction((tx) => tx.notify('topic', 'kept'));
    await expect.poll(() => heard).toEqual(['kept']);
    expect(await readMetadata(database, 'a')).toBeUndefined();
  });

  test('the first value offered for a name stays', async () => {
    const database = await testDatabase(store);
    expect([await initMetadata(database, 'a', '1'), await initMetadata(database, 'a', '2')]).toEqual(['1', '1']);
  });

  test('an upsert overwrites the given columns of a stored row, keeps its others, and inserts the rest', async () => {
    const database = await testDatabase(store);
    const row = (schedule_name, json_data) => ({ org_id: 'o', schedule_name, workflow_name: 'w', json_data });
    await database.insertMany('workflow_schedule', [{ ...row('a', 'old'), next_run_time: 5 }]);
    await database.insertMany('workflow_schedule', [row('a', 'ignored')], 'ignore');
    await expect(database.insertMany('workflow_schedule', [row('c', ''), row('a', '')])).rejects.toThrow(/unique/i);
    const updateOn = ['org_id', 'schedule_name'];
    expect(await database.insertMany('workflow_schedule', [row('a', 'new'), row('b', 'new')], { updateOn })).toBe(2);
    const stored = database.query
      .selectFrom('workflow_schedule')
      .select(['schedule_name', 'json_data', 'next_run_time']);
    expect((await stored.orderBy('schedule_name').execute()).map(Object.values)).toEqual([
      ['a', 'new', 5],
      ['b', 'new', null],
    ]);
  });

  test('a large insert keeps columns that vary in one row only, and obeys its conflict rule or leaves nothing', async () => {
    const database = await testDatabase(store);
    const rowsOf = (json_data, from = 0) =>
      Array.from({ length: 123 }, (_, index) => ({
        org_id: 'o',
        schedule_name: `${1000 + from + index}`,
        workflow_name: index === 122 ? '007' : 'w',
        next_run_time: index === 60 ? 5 : null,
        json_data,
      }));
    const schedules = database.query.selectFrom('workflow_schedule').select(Object.keys(rowsOf('')[0]));
    const stored = () => schedules.orderBy('schedule_name').execute();
    expect(await database.insertMany('workflow_schedule', rowsOf('old'))).toBe(123);
    await expect(database.insertMany('workflow_schedule', rowsOf('failed', -70))).rejects.toThrow(/unique/i);
    expect(await database.insertMany('workflow_schedule', rowsOf('ignored'), 'ignore')).toBe(0);
    expect(await stored()).toEqual(rowsOf('old'));
    await database.insertMany('workflow_schedule', rowsOf('new'), { updateOn: ['org_id', 'schedule_name'] });
    expect(await stored()).toEqual(rowsOf('new'));
  });

  const counter = (tx) => tx.query.selectFrom('downbeat_fact').selectAll().where('name', '=', 'count');
  test.each([
    ['a row lock', (tx) => tx.locking(counter(tx), 'wait').execute()],
    ['a named lock', (tx) => tx.serializeOn('count')],
  ])('%s makes concurrent transactions take turns', async (_, lock) => {
    const database = await testDatabase(store);
    await writeMetadata(database, 'count', '0');
    const increment = async (tx) => {
      await lock(tx);
      const count = Number(await readMetadata(tx, 'count'));
      await sleep(5);
      await writeMetadata(tx, 'count', String(count + 1));
    };
    await Promise.all(Array.from({ length: 8 }, () => database.transaction(increment)));
    expect(await readMetadata(database, 'count')).toBe('8');
  });

  test('transactions that skip locked rows take each row once', async () => {
    const database = await testDatabase(store);
    const names = ['a', 'b', 'c', 'd', 'e', 'f'];
    await database.insertMany(
      'downbeat_fact',
      names.map((name) => ({ name, value: 'free' })),
    );
    const takeOne = async (tx) => {
      const free = tx.query.selectFrom('downbeat_fact').select('name').where('value', '=', 'free').limit(1);
      const { name } = await tx.locking(free, 'skip').executeTakeFirstOrThrow();
      await sleep(5);
      await writeMetadata(tx, name, 'taken');
      return name;
    };
    expect((await Promise.all(names.map(() => database.transaction(takeOne)))).sort()).toEqual(names);
  });

  test('text with NUL is refused, and does not match its beginning', async () => {
    const database = await testDatabase(store);
    await writeMetadata(database, 'a', '1');
    for (const source of [database, database.reader()]) {
      await expect(readMetadata(source, 'a\0b')).rejects.toMatchObject({ status: 400 });
    }
  });

  test('a reader sees commits, does not wait for an open transaction, and cannot write', async () => {
    const database = await testDatabase(store);
    await writeMetadata(database, 'a', 'committed');
    await database.transaction(async (tx) => {
      await writeMetadata(tx, 'a', 'later');
      expect(await readMetadata(database.reader(), 'a')).toBe('committed');
    });
    expect(await readMetadata(database.reader(), 'a')).toBe('later');
    await expect(database.reader().query.deleteFrom('downbeat_fact').execute()).rejects.toThrow('cannot write');
  });

  test('slow reads leave room for writes, and stop when their caller has gone', async () => {
    const database = await testDatabase(store);
    const gone = new AbortController();
    // Were they all to run, these would outlast the test.
    const slow =
      store === 'sqlite'
        ? sql`WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up LIMIT 1000000) SELECT max(n) FROM up`
        : sql`SELECT pg_sleep(1000)`;
    const reads = Promise.allSettled(
      Array.from({ length: 2000 }, () => slow.execute(database.reader(gone.signal).query)),
    );
    await sleep(100);
    await database.transaction((tx) => writeMetadata(tx, 'a', '1'));
    gone.abort();
    expect((await reads).at(-1).reason).toMatchObject({ status: 499 });
    expect(await readMetadata(database.reader(), 'a')).toBe('1');
    if (store === 'sqlite') return;
    const sleeping = sql`SELECT 1 FROM pg_stat_activity WHERE usename = current_user AND wait_event = 'PgSleep'`;
    expect((await sleeping.execute(database.query)).rows).toEqual([]);
  });

  test('a database from a newer version is refused', async () => {
    const url = await emptyDatabase(store);
    const database = await testDatabase(store, { url });
    await writeMetadata(database, 'format-version', '99');
    await database.close();
    await expect(testDatabase(store, { url })).rejects.toThrow('written by a newer Downbeat (format 99');
  });
});
