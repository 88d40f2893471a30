import { Redis } from 'ioredis';
import { sql } from 'kysely';
import { describe, expect, onTestFinished, test } from 'vitest';
import { SchedulerRedisCacheDAO } from '../../src/storage/redis/scheduler-redis-cache-dao.js';
import { SqlSchedulerDAO } from '../../src/storage/scheduler/dao.js';
import { testApp } from '../support/app.js';
import { eventually } from '../support/eventually.js';
import { ManualClock } from '../support/manual-clock.js';
import { hasRedis, testProxy, testRedis } from '../support/servers.js';
import { emptyDatabase, postgresUrl, testLog } from '../support/stores.js';
import { at, T0 } from './world.js';

const PATH = '/api/scheduler/schedules';
const schedule = (description) => ({
  name: 'a',
  description,
  cronExpression: '*/10 * * * * *',
  startWorkflowRequest: { name: 'job' },
});

/** Two nodes, of which the first reaches Redis through a proxy. */
async function twoNodes() {
  const redis = await testRedis();
  const proxy = await testProxy(redis.url);
  const clock = new ManualClock(T0);
  const settings = {
    'downbeat.database.url': await emptyDatabase('postgres'),
    'conductor.scheduler.user-cache-expire-after-write-seconds': 77,
  };
  const first = await testApp({ clock, settings: { ...settings, 'downbeat.redis.url': proxy.url } });
  const second = await testApp({ clock, settings: { ...settings, 'downbeat.redis.url': redis.url } });
  const client = new Redis(redis.url);
  onTestFinished(() => client.disconnect());
  await first.post(PATH, schedule('one'));
  const cached = async () => {
    await second.get(`${PATH}/a`);
    const [key] = await client.keys('*:schedule:*');
    return key && (await client.get(key)).startsWith('{') ? key : undefined;
  };
  await expect.poll(cached).toBeDefined();
  return { redis, proxy, client, clock, first, second, cached };
}

describe.skipIf(!hasRedis || !postgresUrl)('the Redis cache', () => {
  test('reads come from it for the set time, and a write on any node invalidates it', async () => {
    const { client, first, second, cached } = await twoNodes();
    expect(await client.ttl(await cached())).toSatisfy((seconds) => seconds > 0 && seconds <= 77);
    await sql`UPDATE workflow_schedule SET json_data = replace(json_data, '"one"', '"unseen"')`.execute(
      first.platform.database.query,
    );
    await expect.poll(async () => (await second.get(`${PATH}/a`)).description).toBe('one');

    await first.put(`${PATH}/a/pause`);
    expect(await second.get(`${PATH}/a`)).toMatchObject({ paused: true, description: 'unseen' });
    await first.delete(`${PATH}/a`);
    expect((await second.call('GET', `${PATH}/a`)).status).toBe(404);
  });

  test('a cached schedule does not hide that its cursor has moved', async () => {
    const { clock, second } = await twoNodes();
    clock.set(at(10));
    await eventually(clock, async () => (await second.get(`${PATH}/a`)).nextRunTime).toBe(at(20));
  });

  test('with Redis away, reads fall through and firing goes on; what was written meanwhile is invalidated later', async () => {
    const { proxy, clock, first, second } = await twoNodes();
    await proxy.refuse();
    await first.post(PATH, schedule('two'));
    expect((await first.get(`${PATH}/a`)).description).toBe('two');
    await proxy.restore();
    await expect.poll(async () => (await second.get(`${PATH}/a`)).description).toBe('two');

    proxy.blackHole();
    clock.set(at(10));
    await eventually(clock, () => first.get(`${PATH}/a/executions`)).toHaveLength(1);
    expect((await first.get(`${PATH}/a`)).nextRunTime).toBe(at(20));
  });

  test('a slow reader cannot put back what a write replaced', async () => {
    const { redis, clock, first } = await twoNodes();
    const store = new SqlSchedulerDAO(first.platform.database);
    const cache = new SchedulerRedisCacheDAO(store, {
      url: redis.url,
      installation: 'own',
      seconds: 60,
      clock,
      log: testLog,
    });
    await cache.start();
    onTestFinished(() => cache.stop());
    const old = await store.findScheduleByName('default', 'a');
    store.findScheduleByName = async () => {
      delete store.findScheduleByName;
      await cache.updateSchedule({ ...old, description: 'new' });
      return old;
    };
    expect((await cache.findScheduleByName('default', 'a')).description).toBe('one');
    expect((await cache.findScheduleByName('default', 'a')).description).toBe('new');
  });
});
