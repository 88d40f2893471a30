/** The cleaner, on a server whose history is forty days old. */

import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { testApp } from '../../support/app.js';
import { faketimeMissing } from '../../support/conductor.js';
import { faultyGateway } from '../../support/faulty-gateway.js';
import { until } from '../../support/servers/program.mjs';
import { scratchFolder } from '../../support/stores.js';
import { calling, NOOP, newWorkflow, search } from '../harness.js';

const setting = (name) => `conductor.workflow-history-cleanup.${name}`;
const statusOf = async (api, id) => (await api.call('GET', `/api/workflow/${id}`)).body.status;

/** Runs while the server's clock is set back. Answers the ids that have expired since, and those that must stay. */
export async function makeOldHistory(api) {
  const start = (name) => api.post('/api/workflow', { name });
  const ended = async (name, status = 'COMPLETED') => {
    const id = await start(name);
    if (status === 'TERMINATED') await api.delete(`/api/workflow/${id}`);
    await until(`a run to be ${status}`, async () => (await statusOf(api, id)) === status);
    return id;
  };
  const family = async (more = []) => {
    const child = await newWorkflow(api, NOOP);
    const parent = await start(await newWorkflow(api, [...calling(child), ...more]));
    const childTask = async () =>
      (await api.get(`/api/workflow/${parent}`)).tasks.find(
        (task) => task.subWorkflowId && task.status === 'COMPLETED',
      );
    return [parent, (await until('a child to complete', childTask)).subWorkflowId];
  };
  const [plain, waiting] = [await newWorkflow(api, NOOP), await newWorkflow(api)];
  const failing = await newWorkflow(api, [
    { name: 'fail', type: 'TERMINATE', inputParameters: { terminationStatus: 'FAILED' } },
  ]);
  const ruled = await newWorkflow(api, NOOP, 'ruled');
  const [whole, held, unfinished] = [await family(), await family(), await family(['later'])];
  for (const [parent] of [whole, held])
    await until('a parent to end', async () => (await statusOf(api, parent)) === 'COMPLETED');
  const expired = [...whole, await ended(failing, 'FAILED'), await ended(waiting, 'TERMINATED'), await ended(ruled)];
  for (let count = 0; count < 12; count++) expired.push(await ended(plain));
  const [retried, endsLate, running] = [await ended(waiting, 'TERMINATED'), await start(waiting), await start(waiting)];
  const kept = [...held, ...unfinished, retried, endsLate, running, await ended(ruled)];
  return { expired, kept, whole, heldChild: held[1], retried, endsLate, plain };
}

export function agedHistory(server) {
  test.skipIf(faketimeMissing)(
    'the cleaner removes exactly what has expired, through a lost reply (needs libfaketime)',
    { timeout: 240_000 },
    async () => {
      const { api, old } = server;
      const gateway = await faultyGateway(server.origin);
      const app = await testApp({
        settings: {
          'downbeat.conductor.url': gateway.url,
          [setting('enabled')]: true,
          [setting('cron')]: '0 0 0 29 2 *',
          [setting('batch-size')]: 5,
          [setting('batch-pause')]: 0,
          [setting('archive-directory')]: scratchFolder(),
        },
      });
      await api.post(`/api/workflow/${old.retried}/restart`);
      await api.delete(`/api/workflow/${old.endsLate}`);
      const kept = [...old.kept, await api.post('/api/workflow', { name: old.plain })];
      await app.put(`/api/retention/holds/${old.heldChild}`, { reason: 'Audit' });
      await app.put('/api/retention/rules', [{ workflow: 'ruled', keepLatest: 1 }]);

      const entryOf = async (id) => (await search(api, `workflowId="${id}"`))[0]?.status;
      await expect.poll(() => entryOf(old.endsLate)).toBe('TERMINATED');

      const dryRun = await app.post('/api/retention/runs?wait=true&dryRun=true');
      expect(dryRun).toMatchObject({ state: 'COMPLETED', wouldDelete: old.expired.length, deleted: 0 });
      expect(dryRun.outOfReach.join()).toContain('search does not list');
      expect(gateway.requests.filter(({ method }) => method === 'DELETE')).toEqual([]);

      gateway.faultFor = ({ method, path }) =>
        method === 'DELETE' && path.includes(old.whole[1]) && { arrives: true, reset: true };
      expect((await app.post('/api/retention/runs?wait=true')).state).not.toBe('COMPLETED');
      gateway.faultFor = () => undefined;
      const report = await app.post('/api/retention/runs?wait=true');
      expect(report, JSON.stringify(report)).toMatchObject({ state: 'COMPLETED', failed: 0 });

      const listed = async () => (await search(api, 'startTime>0')).map((hit) => hit.workflowId).sort();
      await expect.poll(listed).toEqual(kept.toSorted());
      for (const id of old.expired) expect(await statusOf(api, id)).toBe(404);
      const audit = (await app.get('/api/retention/audit')).results;
      expect(audit.map((entry) => entry.workflowId).sort()).toEqual(old.expired.toSorted());
      for (const { archive, workflowId } of audit)
        expect(String(gunzipSync(readFileSync(archive)))).toContain(workflowId);
    },
  );
}
