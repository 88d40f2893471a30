import { expect, it } from 'vitest';
import { DAY, MINUTE } from '../../../src/common/clock.js';
import { testApp } from '../../support/app.js';
import { ManualClock } from '../../support/manual-clock.js';
import { onEachStore } from '../../support/stores.js';

onEachStore('workflows that began while the clock was ahead', (store) => {
  it.each(['running', 'restarted'])('keep the length of their waits and timeouts (%s)', async (how) => {
    const clock = new ManualClock();
    const realTime = clock.now();
    const settings = { 'downbeat.clock-jump-delay': '1d' };
    let app = await testApp({ store, clock, settings });
    await app.platform.clockGuard.read();
    clock.advance(30 * DAY);
    await app.platform.clockGuard.read();
    const start = (task, fields) =>
      app.post('/api/workflow', {
        name: 'job',
        workflowDef: { name: 'job', tasks: [{ name: 'step', taskReferenceName: 'step', ...task }], ...fields },
      });
    const ids = [
      await start({ type: 'WAIT', inputParameters: { duration: '5m' } }),
      await start({ type: 'SIMPLE' }, { timeoutPolicy: 'TIME_OUT_WF', timeoutSeconds: 300 }),
      await start({ type: 'WAIT', inputParameters: { until: '2099-01-01 00:00' } }),
    ];

    if (how === 'restarted') await app.stop();
    clock.set(realTime);
    if (how === 'restarted')
      app = await testApp({ clock, settings: { ...settings, 'downbeat.database.url': app.databaseUrl } });
    await app.platform.clockGuard.read();
    const read = (field) => Promise.all(ids.map(async (id) => (await app.get(`/api/workflow/${id}`))[field]));
    await expect.poll(() => read('updateTime')).toEqual([realTime, realTime, realTime]);
    expect(await read('status')).toEqual(['RUNNING', 'RUNNING', 'RUNNING']);
    clock.advance(5 * MINUTE);
    await expect.poll(() => read('status')).toEqual(['COMPLETED', 'TIMED_OUT', 'RUNNING']);
  });
});
