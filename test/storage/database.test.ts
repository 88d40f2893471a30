import { expect, test } from 'vitest';
import { initMetadata, readMetadata, writeMetadata } from '../../src/storage/metadata.js';
import { emptyDatabase, onEachStore, testDatabase } from '../support/stores.js';

onEachStore('the database', (store) => {
  const facts = (database, names) =>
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
    expect(await facts(database, names)).toEqual(changed);
  });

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

  test('the first value offered for a fact stays', async () => {
    const database = await testDatabase(store);
    expect([await initMetadata(database, 'a', '1'), await initMetadata(database, 'a', '2')]).toEqual(['1', '1']);
  });

  test('a database from a newer version is refused', async () => {
    const url = await emptyDatabase(store);
    const database = await testDatabase(store, { url });
    await writeMetadata(database, 'format-version', '99');
    await database.close();
    await expect(testDatabase(store, { url })).rejects.toThrow('written by a newer Downbeat (format 99');
  });
});
