import { join } from 'node:path';
import { expect, test } from 'vitest';
import { urlCallOf } from '../../src/common/url-call.js';
import { heldRequests } from '../engine/core/workflows.js';
import { testApp } from '../support/app.js';
import { commandLineOf, folderOf } from '../support/command-line.js';

const create = ['schedule', 'create', 'ping', '--cron', '@yearly'];

test('create --http calls the URL with a secret, and survives export and apply', async () => {
  const folder = folderOf({ TOKEN: 'open-sesame\n', 'body.json': '\uFEFF{"id": 9007199254740993}' });
  const app = await testApp({ settings: { 'downbeat.secrets.directory': folder } });
  const run = commandLineOf(app.url);
  const { held, call } = await heldRequests();
  const flags = [
    '--header',
    'Authorization: Bearer ${workflow.secrets.TOKEN}',
    '--body',
    `@${join(folder, 'body.json')}`,
  ];
  const created = await run.ok(...create, '--http', call.inputParameters.uri, ...flags, '--http-timeout', '2m');
  expect(created).toMatchObject({ stdout: expect.stringContaining(`POST ${call.inputParameters.uri}`), stderr: '' });

  const exported = (await run.ok('export')).stdout;
  expect(exported).not.toContain('open-sesame');
  await run.ok('schedule', 'delete', 'ping');
  await run.ok('apply', '--strict', folderOf({ 'all.yaml': exported }));
  const { workflowDef } = (await app.get('/api/scheduler/schedules/ping')).startWorkflowRequest;
  expect(urlCallOf(workflowDef)).toMatchObject({ body: '{"id": 9007199254740993}', timeoutSeconds: 120, retries: 2 });
  expect(urlCallOf({ ...workflowDef, timeoutSeconds: 5 })).toBeUndefined();

  await run.ok('schedule', 'run', 'ping');
  const headers = { authorization: 'Bearer open-sesame', 'content-type': 'application/json' };
  await expect.poll(() => held[0]?.req).toMatchObject({ method: 'POST', headers });
  held[0].end();
});

test('create refuses a wrong URL call, and never repeats a header', async () => {
  const app = await testApp();
  const http = ['--http', 'http://127.0.0.1/'];
  for (const [flags, text] of [
    [[], '--workflow <name> or --http <url>'],
    [['--http', 'example.com'], 'http://'],
    [['--workflow', 'a', '--method', 'PUT'], 'cannot be used with'],
    [[...http, '--method', 'FETCH'], 'GET, POST'],
    [[...http, '--method', 'get', '--body', 'a'], 'cannot be sent with GET'],
    [[...http, '--header', 'Bearer hunter2'], 'Name: value'],
    [[...http, '--header', 'A: b\r\nC: hunter2'], 'Name: value'],
    [[...http, '--http-timeout', '30'], 'with a unit'],
  ]) {
    const { code, stderr } = await commandLineOf(app.url)(...create, ...flags);
    expect([code, stderr]).toEqual([2, expect.stringContaining(text)]);
    expect(stderr).not.toContain('hunter2');
  }
  expect(await app.get('/api/scheduler/schedules')).toEqual([]);
});

test("apply shows the server's warnings at their lines, and --strict then saves nothing", async () => {
  const app = await testApp();
  const run = commandLineOf(app.url);
  const folder = folderOf({
    'job.yaml': 'name: job\ntimeoutSeconds: 9\ntasks: [{name: a, taskReferenceName: a}]\n',
    'weekdays.yaml': 'name: weekdays\ncronExpression: 0 15 10 ? * 2-6\nstartWorkflowRequest: {name: job}\n',
  });
  const strict = await run('apply', '--strict', folder);
  expect([strict.code, await app.get('/api/metadata/workflow')]).toEqual([2, []]);
  const { stderr } = await run.ok('apply', folder);
  expect(stderr.trim().split('\n')).toEqual([
    expect.stringMatching(/job.yaml:2.*TIME_OUT_WF/),
    expect.stringMatching(/weekdays.yaml:2.*'0 15 10 \? \* MON-FRI'/),
  ]);
  expect((await run('apply', '--strict', folder)).code).toBe(2);
});
