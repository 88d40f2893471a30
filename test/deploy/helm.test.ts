import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { clientOf, testApp } from '../support/app.js';
import { bubblewrap, helm } from '../support/servers/helm.mjs';
import { Program } from '../support/servers/program.mjs';
import { freePort } from '../support/servers.js';
import { emptyDatabase, postgresUrl } from '../support/stores.js';
import { CHART, render, startPod, volumeWith } from './pod.js';

const ADMIN_SECRET = 'a-secret-for-the-admin-key';
const NOOP = { name: 'noop', tasks: [{ name: 'noop', taskReferenceName: 'noop', type: 'NOOP' }] };
const TICK = { name: 'tick', cronExpression: '* * * * * *', startWorkflowRequest: { name: 'noop' } };

async function logIn({ url }) {
  const { token } = await clientOf(url).post('/api/token', { keyId: 'admin', keySecret: ADMIN_SECRET });
  return clientOf(url, { 'x-authorization': token });
}

async function expectRuns(client) {
  const statuses = async () =>
    (await client.get('/api/scheduler/schedules/tick/executions')).map((record) => record.workflowStatus);
  await expect.poll(statuses, { interval: 250 }).toContain('COMPLETED');
}

describe.skipIf(!helm)('the Helm chart', () => {
  test('passes helm lint, and renders the optional objects only when they are asked for', async () => {
    await new Program(helm, ['lint', '--strict', CHART]).succeeded();
    expect(Object.keys(await render({})).sort()).toEqual([
      'ConfigMap',
      'Deployment',
      'PersistentVolumeClaim',
      'Service',
    ]);

    const all = await render(
      {
        replicas: 3,
        database: { url: 'postgres://downbeat@postgres/downbeat' },
        ingress: { enabled: true, host: 'downbeat.example.com', tlsSecret: 'tls' },
        prometheus: { serviceMonitor: true, labels: { release: 'prometheus' } },
      },
      '--set-file=prometheus.rules=deploy/alerts.yml',
    );
    expect(all.PersistentVolumeClaim).toBeUndefined();
    expect(all.PodDisruptionBudget.spec.selector.matchLabels).toEqual(all.Deployment.spec.template.metadata.labels);
    expect(all.Ingress.spec.rules[0].http.paths[0].backend.service.name).toBe(all.Service.metadata.name);
    expect(all.Service.metadata.labels[all.ServiceMonitor.spec.jobLabel]).toBe('downbeat');
    expect(all.PrometheusRule.metadata.labels.release).toBe('prometheus');
    expect(all.PrometheusRule.spec.groups[0].rules[0].alert).toBe('DownbeatDown');
  });

  test.each([
    [{ replicas: 2 }, 'Only one node can use a SQLite file'],
    [{ database: { url: 'postgres://downbeat:hunter2@postgres/downbeat' } }, 'contains a password'],
    [{ ingress: { enabled: true } }, 'Set ingress.host'],
    [{ settings: { 'downbeat.port': 9000 } }, 'The chart sets downbeat.port'],
    [{ replicaCount: 2 }, 'replicaCount'],
  ])('refuses %j', async (values, message) => {
    await expect(render(values)).rejects.toThrow(message);
  });

  test.skipIf(!bubblewrap)(
    'one node runs as a non-root user on a read-only root, and keeps its data on the volume',
    async () => {
      const ingress = { enabled: true, host: 'downbeat.example.com' };
      const objects = await render({
        port: await freePort(),
        workflowSecret: 'jobs',
        ingress,
        prometheus: { serviceMonitor: true },
      });
      const cluster = { secrets: { downbeat: { 'key-admin': `${ADMIN_SECRET}\n` }, jobs: {} }, claim: volumeWith() };
      const first = await startPod(objects, cluster);
      expect((await clientOf(first.url).call('GET', '/api/scheduler/schedules')).status).toBe(401);
      expect(await clientOf(first.url).get('/metrics')).toContain('downbeat_healthy');
      const client = await logIn(first);
      await client.post('/api/metadata/workflow', NOOP);
      await client.post('/api/scheduler/schedules', TICK);
      await expectRuns(client);
      expect(first.output()).not.toMatch(/"level":"?(warn|error|40|50)/);
      await first.kill();

      expect(readdirSync(cluster.claim)).toContain('downbeat.db');
      const second = await logIn(await startPod(objects, cluster));
      expect(await second.get('/api/scheduler/schedules')).toMatchObject([{ name: 'tick' }]);
    },
  );

  test.skipIf(!bubblewrap || !postgresUrl)(
    'two attached nodes share PostgreSQL, whose URL comes from a Secret',
    async () => {
      const conductor = await testApp();
      await conductor.post('/api/metadata/workflow', NOOP);
      const properties = `downbeat.database.url=${await emptyDatabase('postgres')}\n`;
      const cluster = { secrets: { downbeat: { 'key-admin': ADMIN_SECRET, 'secrets.properties': properties } } };
      const values = {
        replicas: 2,
        secretSettings: true,
        database: { url: 'postgres://overridden@127.0.0.1:1/downbeat' },
        conductor: { url: `${conductor.url}/api` },
      };
      const node = async () => logIn(await startPod(await render({ ...values, port: await freePort() }), cluster));
      const [one, other] = await Promise.all([node(), node()]);
      await one.post('/api/scheduler/schedules', TICK);
      await expectRuns(other);
    },
  );
});
