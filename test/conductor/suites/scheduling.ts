/** Real Downbeat processes fire schedules at a real server. What ran is read from that server, not from our history. */

import { expect, test } from 'vitest';
import { runStory } from '../../scheduler/run-story.js';
import { testApp } from '../../support/app.js';
import { faultyGateway, isStart } from '../../support/faulty-gateway.js';
import { ManualClock } from '../../support/manual-clock.js';
import { secondAfter } from '../../support/servers/workload.mjs';
import { testProcess } from '../../support/servers.js';
import { emptyDatabase } from '../../support/stores.js';
import { completedRuns, NOOP, newWorkflow, runsOf } from '../harness.js';

const FAULTS = [
  { reset: true },
  { arrives: true, reset: true },
  { status: 429, headers: { 'retry-after': '1' } },
  { status: 503 },
  { arrives: true, status: 503 },
  { until: 500 },
  { arrives: true, hang: true },
  { status: 429 },
];

const recordsOf = (app, name) => app.get(`/api/scheduler/schedules/${name}/executions?limit=1000`);
const slotIn = ({ input }) => `${/_startedByScheduler=(\w+)/.exec(input)[1]} ${/_scheduledTime=(\d+)/.exec(input)[1]}`;

export function scheduling(server) {
  test('the history follows a run through failure, retry, deletion and rerun, and runs are limited', {
    timeout: 120_000,
  }, async () => {
    await runStory(await testApp({ settings: { 'downbeat.conductor.url': server.url } }));
  });

  test('through a faulty gateway and kill -9, every slot has exactly one workflow', { timeout: 240_000 }, async () => {
    const [SCHEDULES, SLOTS] = [8, 5];
    const gateway = await faultyGateway(server.origin);
    const workflow = await newWorkflow(server.api, NOOP);
    const [earlier] = await completedRuns(server.api, workflow, 1);
    const options = {
      database: await emptyDatabase(server.store === 'sqlite' ? 'sqlite' : 'postgres'),
      args: ['--conductor', gateway.url],
      settings: {
        'downbeat.conductor.settling-time': '3s',
        'downbeat.conductor.request-timeout': '3s',
        'conductor.scheduler.archival-max-record-threshold': 1000,
      },
    };
    let node = await testProcess(options);
    const faults = [...FAULTS, ...FAULTS];
    let killed: Promise<unknown> | undefined;
    gateway.faultFor = (request) => {
      if (!isStart(request)) return gateway.requests.length % 11 === 0 && { reset: true };
      const count = gateway.starts().length;
      // The first of these two arrives from a node that is already dead, and the second never does.
      if (count === 9 || count === 31) killed = node.kill();
      if (count === 9 || count === 31) return { until: killed, arrives: count === 9, reset: true };
      return count % 2 === 0 && faults.shift();
    };

    const from = secondAfter(4000);
    const names = Array.from({ length: SCHEDULES }, (_, index) => `faulty_${index}`);
    const schedules = names.map((name, index) => ({
      name,
      cronExpression: '* * * * * *',
      scheduleStartTime: from,
      scheduleEndTime: from + (SLOTS - 1) * 1000,
      runCatchupScheduleInstances: true,
      startWorkflowRequest: { name: workflow, correlationId: [undefined, 'shared', 'a "b", (c)'][index % 3] },
    }));
    await node.post('/api/scheduler/bulk/save', schedules);
    expect(Date.now(), 'the schedules were saved before their first slot').toBeLessThan(from);
    for (const _kill of [1, 2]) {
      await node.exited;
      node = await testProcess(options);
    }

    const records = async () => (await Promise.all(names.map((name) => recordsOf(node, name)))).flat();
    const outcomes = async () => (await records()).map(({ state, reason }) => (state === 'EXECUTED' ? state : reason));
    await expect.poll(outcomes, { timeout: 180_000, interval: 500 }).toEqual(Array(SCHEDULES * SLOTS).fill('EXECUTED'));
    const scheduled = async () => (await runsOf(server.api, workflow)).filter((run) => run.workflowId !== earlier);
    await expect.poll(async () => (await scheduled()).length).toBeGreaterThanOrEqual(SCHEDULES * SLOTS);
    const runs = await scheduled();
    const slots = names.flatMap((name) =>
      Array.from({ length: SLOTS }, (_, index) => `${name} ${from + index * 1000}`),
    );
    expect(runs.map(slotIn).sort()).toEqual(slots);
    expect((await records()).map((record) => record.workflowId).sort()).toEqual(
      runs.map((run) => run.workflowId).sort(),
    );
    expect(faults).toEqual([]);
  });

  /** Hourly, on a clock of ours, which `until` keeps waking. */
  async function hourly(fields) {
    const clock = new ManualClock('2027-01-04T00:30:00Z');
    const gateway = await faultyGateway(server.origin);
    const app = await testApp({ clock, settings: { 'downbeat.conductor.url': gateway.url } });
    const workflow = await newWorkflow(server.api);
    await app.post('/api/scheduler/schedules', {
      name: 'hourly',
      cronExpression: '0 0 * * * *',
      startWorkflowRequest: { name: workflow },
      ...fields,
    });
    const until = (read) =>
      expect.poll(() => {
        clock.advance(100);
        return read();
      });
    const history = async () =>
      (await recordsOf(app, 'hourly')).toReversed().map((one) => one.workflowStatus ?? one.reason ?? one.state);
    const at = (hour) => clock.set(`2027-01-04T0${hour}:00:00Z`);
    return { app, gateway, workflow, until, history, at };
  }

  test.for([
    [false, ['missed', 'RUNNING']],
    [true, ['RUNNING', 'RUNNING', 'RUNNING']],
  ])('the time that Conductor is down is an outage, with catch-up %s', async ([catchUp, expected]) => {
    const { app, gateway, until, history, at } = await hourly({ runCatchupScheduleInstances: catchUp });
    await gateway.close();
    await until(async () => (await app.call('GET', '/health')).body.healthy).toBe(false);
    for (const hour of [1, 2, 3]) at(hour);
    await gateway.reopen();
    await until(history).toEqual(expected);
  });

  test.for([
    ['skip', ['RUNNING', 'overlap']],
    ['terminate-previous', ['TERMINATED', 'RUNNING']],
  ])('overlap %s goes by the status in Conductor', async ([overlap, expected]) => {
    const { until, history, at } = await hourly({ policy: { overlap } });
    at(1);
    await until(history).toEqual(['RUNNING']);
    at(2);
    await until(history).toEqual(expected);
  });

  test('a buffered slot starts when the run before it ends in Conductor', async () => {
    const { gateway, workflow, until, history, at } = await hourly({ policy: { overlap: 'buffer-one' } });
    at(1);
    await until(history).toEqual(['RUNNING']);
    await expect.poll(() => runsOf(server.api, workflow)).toHaveLength(1);
    const [{ workflowId }] = await runsOf(server.api, workflow);
    const before = gateway.requests.length;
    at(2);
    await until(
      () => gateway.requests.slice(before).filter(({ path }) => path.includes(workflowId)).length,
    ).toBeGreaterThan(1);
    expect(gateway.starts()).toHaveLength(1);
    await server.api.delete(`/api/workflow/${workflowId}`);
    await until(history).toEqual(['TERMINATED', 'RUNNING']);
  });
}
