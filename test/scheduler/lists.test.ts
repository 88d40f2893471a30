import { sql } from 'kysely';
import { expect, test } from 'vitest';
import { testApp } from '../support/app.js';
import { ManualClock } from '../support/manual-clock.js';
import { saveSchedules } from '../support/servers/workload.mjs';
import { onEachStore } from '../support/stores.js';
import { at, range, T0, testWorld } from './world.js';

const API = '/api/scheduler';
const MINUTE = 60_000;
const yearly = (name, input = {}, fields = {}) => ({
  name,
  cronExpression: '0 0 0 1 6 *',
  startWorkflowRequest: { name: 'job', input },
  ...fields,
});
const namesOf = (schedules) => schedules.map(({ name }) => name);

onEachStore('lists', (store) => {
  test('are whole and in order across batches, and a summary leaves out only the input', async () => {
    const app = await testApp({ store, clock: new ManualClock(T0) });
    const inputOf = (index) => (index % 400 === 0 ? { text: 'x'.repeat(600_000), id: 2n ** 63n } : { index });
    const names = range(0, 1100).map((index) => `s${1000 + index}`);
    await saveSchedules(app, names.length, (index) => yearly(names[index], inputOf(index)));
    await app.post(`${API}/schedules`, yearly('z', {}, { policy: { dependsOn: [{ schedule: 's1000' }] } }));

    const all = await app.get(`${API}/schedules`);
    expect(namesOf(all)).toEqual([...names, 'z']);
    expect(all[800]).toStrictEqual(await app.get(`${API}/schedules/s1800`));
    expect(all[800].startWorkflowRequest.input).toEqual(inputOf(800));
    const page = await app.get(`${API}/schedules/search?size=2000&start=1&sort=name:DESC`);
    expect([page.totalHits, namesOf(page.results)]).toEqual([1102, names.toReversed()]);
    expect(await app.get(`${API}/schedules?workflowName=none`)).toEqual([]);
    expect(namesOf((await app.get(`${API}/schedules/search?dependsOn=s1000`)).results)).toEqual(['z']);

    const emptied = all.map((each) => ({ ...each, startWorkflowRequest: { ...each.startWorkflowRequest, input: {} } }));
    expect(await app.get(`${API}/schedules?summary=true`)).toStrictEqual(emptied);
    const overview = async (query) =>
      (await app.get(`${API}/overview?size=2${query}`)).results.map((row) => row.schedule);
    expect(await overview('')).toStrictEqual(all.slice(0, 2));
    expect(await overview('&summary=true')).toStrictEqual(emptied.slice(0, 2));
  });

  test('the load chart counts exactly the starts that then happen, jitter included', async () => {
    const world = await testWorld(store);
    const crons = { '0 * * * * *': 300_000, '40 */2 * * * *': 100_000, '*/20 * * * * *': 0, '0 1 * * * *': 200_000 };
    for (const [kind, [cron, jitterMaxMs]] of Object.entries(crons).entries()) {
      for (const copy of range(1, 3)) await world.save(`${kind}-${copy}`, cron, { policy: { jitterMaxMs } });
    }
    await world.save('twice', '0 * * * * *', { policy: { maxRuns: 2 } });
    await sql`UPDATE workflow_schedule SET timing_json = NULL WHERE schedule_name = '1-2'`.execute(
      world.database.query,
    );
    await world.runTo(70);
    const { load } = world.node;
    const [foreseen, day] = [await load.upcoming(at(70), at(290)), await load.upcoming(at(70))];
    const busiest = await load.schedulesAt(at(125), 0, 100);
    await world.runTo(290);

    const runs = [...world.engine.runs.values()].filter(({ startedAt }) => startedAt > at(70));
    const runsIn = (time) => runs.filter(({ startedAt }) => startedAt - (startedAt % MINUTE) === time);
    const counts = ({ minutes }) => minutes.map(({ time, starts }) => [time, starts]);
    expect(counts(foreseen)).toEqual(range(at(60), at(240), MINUTE).map((time) => [time, runsIn(time).length]));
    expect(counts(day).slice(0, 3)).toEqual(counts(foreseen).slice(0, 3));
    expect(busiest.results.flatMap(({ name, starts }) => Array(starts).fill(name))).toEqual(
      namesOf(runsIn(at(120))).sort(),
    );
    await expect(load.upcoming(undefined, undefined, AbortSignal.abort())).rejects.toThrow('cancelled');
  });
});
