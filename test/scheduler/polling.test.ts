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
