/** `downbeat serve` and `downbeat db` as real processes. */

import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SqliteFile } from '../../src/storage/sqlite/binding.js';
import { Program } from '../support/servers/program.mjs';
import { findProgram, runDownbeat, testProcess } from '../support/servers.js';
import { emptyDatabase, postgresUrl, scratchFolder } from '../support/stores.js';

const nightly = { name: 'nightly', cronExpression: '0 0 2 * * *', startWorkflowRequest: { name: 'billing' } };

/** Standard error of a command that must fail with one line. */
async function refusalOf(args, { code = 1, ...options } = {}) {
  const program = runDownbeat(args, options);
  expect((await program.exited).code).toBe(code);
  expect(program.stderr).toMatch(/^.+\n$/);
  return program.stderr;
}

test('a SQLite file has one server, stays readable, and is free straight after kill -9', async () => {
  const [database, copy] = [await emptyDatabase(), await emptyDatabase()];
  const first = await testProcess({ database });
  await first.post('/api/scheduler/schedules', nightly);
  expect(await refusalOf(['serve', '--port', 0, '--database', database])).toContain('in use by another Downbeat');
  expect(await refusalOf(['serve', '--port', new URL(first.url).port])).toMatch(/Port \d+ .* already in use/);

  await runDownbeat(['db', 'backup', copy], { env: { DOWNBEAT_DATABASE_URL: database } }).succeeded();
  for (const path of [database, copy]) {
    const reader = new SqliteFile(path, { readOnly: true });
    expect(reader.run('SELECT schedule_name FROM workflow_schedule').rows).toEqual([{ schedule_name: 'nightly' }]);
    reader.close();
  }

  await first.kill();
  const second = await testProcess({ database });
  expect(await second.get('/api/scheduler/schedules')).toHaveLength(1);
});

test('SIGTERM answers a long poll, closes the file and exits 0, and no secret is logged', async () => {
  const database = await emptyDatabase();
  const env = { DOWNBEAT_AUTH_KEY_ID: 'ops', DOWNBEAT_AUTH_KEY_SECRET: 'hunter2', DOWNBEAT_LOG_LEVEL: 'debug' };
  const node = await testProcess({ database, env });
  const { token } = await node.post('/api/token', { keyId: 'ops', keySecret: 'hunter2' });
  const get = (path) => fetch(node.url + path, { headers: { 'x-authorization': token } });
  const poll = get('/api/tasks/poll/batch/none?timeout=5000');
  await expect.poll(async () => (await get('/api/tasks/queue/polldata?taskType=none')).json()).toHaveLength(1);
  expect(await node.stop()).toEqual({ code: 0, signal: null });
  expect(await (await poll).json()).toEqual([]);
  expect(existsSync(`${database}-wal`)).toBe(false);
  expect(node.output()).not.toMatch(new RegExp(`hunter2|${token}`));
});

test('wrong settings stop start-up before any file is made', async () => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'a.yml'), 'downbeat:\n  prot: 1');
  expect(await refusalOf(['serve', '--config', 'a.yml'], { cwd, code: 2 })).toMatch(
    /downbeat.prot \(a.yml line 2\).*downbeat.port/,
  );
  expect(await refusalOf(['serve', '--port', 0, '--set', 'downbeat.auth.key-id=a'], { cwd })).toContain('key-secret');
  expect(readdirSync(cwd)).toEqual(['a.yml']);
});

test('the demo runs in a database of its own, which it removes', async () => {
  const [cwd, temporary] = [scratchFolder(), scratchFolder()];
  const node = await testProcess({
    args: ['--demo'],
    cwd,
    env: { DOWNBEAT_DATABASE_URL: 'real.db', TMPDIR: temporary },
  });
  expect(await node.get('/api/scheduler/schedules')).not.toEqual([]);
  await node.stop('SIGINT');
  expect([readdirSync(cwd), readdirSync(temporary)]).toEqual([[], []]);
  const refused = runDownbeat(['serve', '--demo', '--database', 'real.db']);
  expect((await refused.exited).code).not.toBe(0);
  expect(refused.stderr).toContain('cannot be used with');
});

const faketime = findProgram('faketime');

test.skipIf(!faketime || !postgresUrl)("a node whose own clock is a day ahead goes by PostgreSQL's", async () => {
  const preload = (await new Program(faketime, ['-m', '-f', '+1d', 'printenv', 'LD_PRELOAD']).succeeded()).trim();
  const env = {
    LD_PRELOAD: preload,
    FAKETIME: '+1d',
    FAKETIME_DONT_FAKE_MONOTONIC: '1',
    FAKETIME_FORCE_MONOTONIC_FIX: '0',
  };
  const before = Date.now();
  const node = await testProcess({ database: await emptyDatabase('postgres'), env });
  const { createTime } = await node.post('/api/scheduler/schedules', nightly);
  expect(Date.parse(node.logs()[0].time)).toBeGreaterThan(before + 86_400_000);
  expect(createTime).toBeGreaterThan(before);
  expect(createTime).toBeLessThanOrEqual(Date.now());
});
