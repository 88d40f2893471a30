import { expect, test } from 'vitest';
import { at, range, testWorld } from './world.js';

test.each([2, 4])('a row that nobody announces is seen after a polling-interval of %i s', async (seconds) => {
  const world = await testWorld('sqlite', { settings: { 'conductor.scheduler.polling-interval': `${seconds}s` } });
  const schedule = { name: 'a', cronExpression: '* * * * * *', zoneId: 'UTC', startWorkflowRequest: { name: 'job' } };
  await world.database.query
    .insertInto('workflow_schedule')
    .values({ schedule_name: 'a', workflow_name: 'job', json_data: JSON.stringify(schedule), next_run_time: at(1) })
    .execute();
  await world.runTo(seconds - 0.001);
  expect(world.started('a')).toEqual([]);
  await world.runTo(seconds);
  expect(world.started('a')).toEqual(range(1, seconds));
});

test('the first slot after a catch-up starts on time, although no other slot was near', async () => {
  const world = await testWorld('sqlite', { settings: { 'conductor.scheduler.polling-interval': 100 } });
  await world.save('a', '* * * * * *', { runCatchupScheduleInstances: true });
  await world.jumpTo(10.5);
  await world.runTo(12);
  expect(world.engine.of('a').find(({ slot }) => slot === at(11)).startedAt).toBe(at(11));
});
