import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { loadSettings } from '../../../src/config/load.js';
import { Secrets } from '../../../src/engine/secrets/secrets.js';
import { onEachStore, scratchFolder } from '../../support/stores.js';
import { forkOver, task, testEngine } from './workflows.js';

const REFERENCE = '${workflow.secrets.TOKEN}';

async function setUp(store) {
  const directory = scratchFolder();
  const setSecret = (text) => writeFileSync(join(directory, 'TOKEN'), text);
  setSecret('s3cr"et/one\r\n');
  const received = [];
  const server = createServer(({ headers, url }, response) => {
    received.push(headers.authorization);
    response.writeHead(url === '/refuse' ? 403 : 200).end(JSON.stringify({ echo: headers.authorization }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const call = (ref, Authorization, path = '/') =>
    task(ref, 'HTTP', {
      uri: `http://127.0.0.1:${server.address().port}${path}`,
      method: 'GET',
      headers: { Authorization },
    });
  const engine = await testEngine({ store, settings: { 'downbeat.secrets.directory': directory } });
  const stored = async () => {
    const tables = ['workflow', 'task', 'task_log'];
    return JSON.stringify(
      await Promise.all(tables.map((table) => engine.platform.database.query.selectFrom(table).selectAll().execute())),
    );
  };
  return { engine, call, received, setSecret, stored };
}

onEachStore('secrets', (store) => {
  test('reach a server and a worker, follow a rotation, and are never stored', async () => {
    const { engine, call, received, setSecret, stored } = await setUp(store);
    const id = await engine.run([
      call('first', `Bearer ${REFERENCE}`),
      task('work', 'SIMPLE', { keys: [`${REFERENCE}+${REFERENCE}`] }),
      call('second', REFERENCE, '/refuse'),
    ]);
    const { taskId, inputData } = await engine.take('work');
    expect(inputData).toEqual({ keys: ['s3cr"et/one+s3cr"et/one'] });
    setSecret('s3cr-two');
    await engine.post(`/api/tasks/${taskId}/log`, 'using s3cr"et/one');
    await engine.reply({ taskId }, 'COMPLETED', { outputData: inputData });
    const { tasks } = await engine.ended(id);
    expect(received).toEqual(['Bearer s3cr"et/one', 's3cr-two']);
    expect(tasks).toMatchObject([
      {
        inputData: { headers: { Authorization: `Bearer ${REFERENCE}` } },
        outputData: { response: { body: { echo: 'Bearer ***' } } },
      },
      { outputData: { keys: ['***+***'] } },
      { reasonForIncompletion: expect.stringContaining('/refuse answered 403 Forbidden: {"echo":"***"}') },
    ]);
    await engine.post(`/api/workflow/${id}/rerun`, { reRunFromTaskId: tasks[2].taskId });
    await engine.ended(id);
    expect(received[2]).toBe('s3cr-two');
    expect(await stored()).not.toContain('s3cr');
  });

  test('are resolved only where a saved definition or a schedule wrote them', async () => {
    const { engine, call, received } = await setUp(store);
    const reasonOf = async (started) => (await engine.ended(await started)).reasonForIncompletion;
    const input = { text: REFERENCE, name: 'TOKEN', path: 'workflow.secrets.TOKEN' };
    await reasonOf(
      engine.run(
        [call('mixed', `\${workflow.input.text} ${REFERENCE}`), call('copied', '${mixed.input.headers.Authorization}')],
        { input },
      ),
    );
    expect(received.splice(0)).toEqual([`${REFERENCE} s3cr"et/one`, `${REFERENCE} ${REFERENCE}`]);

    const workflowDef = { name: 'inline', tasks: [call('call', REFERENCE)] };
    const child = (workflowDefinition) =>
      task('child', 'SUB_WORKFLOW', {}, { subWorkflowParam: { name: 'inline', workflowDefinition } });
    const forked = forkOver({ forkTaskType: 'HTTP', forkTaskInputs: '${workflow.input.calls}' });
    for (const started of [
      engine.start('inline', { workflowDef }),
      engine.start('outer', { workflowDef: { name: 'outer', tasks: [child(workflowDef)] } }),
      engine.run([child('${workflow.input.workflowDef}')], { input: { workflowDef } }),
      engine.run(forked, { input: { calls: [workflowDef.tasks[0].inputParameters] } }),
    ]) {
      expect(await reasonOf(started)).toContain('only by a task that is written in a registered definition');
    }
    for (const chosen of [
      '${workflow.secrets.${workflow.input.name}}',
      '${${workflow.input.path}}',
      '${workflow.secrets.../x}',
    ]) {
      expect(await reasonOf(engine.run([call('call', chosen)], { input }))).toContain('Write a secret as');
    }
    expect(received).toEqual([]);

    await reasonOf(engine.run([child(workflowDef)]));
    await engine.post('/api/scheduler/schedules', {
      name: 's',
      cronExpression: '@yearly',
      startWorkflowRequest: { workflowDef },
    });
    await engine.post('/api/scheduler/schedules/s/run');
    await expect.poll(() => received).toEqual(['s3cr"et/one', 's3cr"et/one']);
  });

  test('that are missing fail the task by name', async () => {
    const { engine, call, received } = await setUp(store);
    const calling = await engine.run([call('call', '${workflow.secrets.api-key}')]);
    const working = await engine.run([
      task('work', 'SIMPLE', { key: '${workflow.secrets.api-key}' }, { retryCount: 0 }),
    ]);
    expect(await engine.poll('work')).toEqual([]);
    for (const id of [calling, working]) {
      expect((await engine.ended(id)).reasonForIncompletion).toMatch(/api-key is not set.*DOWNBEAT_SECRET_API_KEY/);
    }
    expect(received).toEqual([]);
  });
});

test('secrets come from the environment, and are not mistaken for settings', () => {
  const { settings, warnings } = loadSettings({ environment: { DOWNBEAT_SECRET_API_KEY: 'hunter22' } });
  const task = {
    input: { key: '${workflow.secrets.api-key}' },
    secretRefs: [{ name: 'api-key', path: ['key'], at: 0 }],
  };
  expect([new Secrets(undefined, settings.secretVariables).inputOf(task), warnings]).toEqual([{ key: 'hunter22' }, []]);
});
