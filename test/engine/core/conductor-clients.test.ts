import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { onEachStore } from '../../support/stores.js';
import { noop, simple, suiteEngine, task, testEngine, unique } from './workflows.js';

test("each of Conductor's routes is served, or answers 501", async () => {
  const engine = await testEngine();
  const shapeOf = (route) => route.replace(/\{\w+\}/g, '{}');
  const { paths } = await engine.get('/api-docs');
  const served = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => shapeOf(`${method.toUpperCase()} ${path}`)),
  );
  const routes = readFileSync(new URL('../../vectors/conductor-routes.txt', import.meta.url), 'utf8').match(
    /^[A-Z].*/gm,
  );
  const others = routes.filter((route) => !served.includes(shapeOf(route)));
  expect(others).toContain('GET /api/tasks/search');
  for (const route of others) {
    const [method, path] = route.replace(/\{\w+\}/g, 'COMPLETED').split(' ');
    const { status, body } = await engine.call(method, path, method === 'GET' ? undefined : '{');
    expect([route, status, body.message]).toEqual([route, 501, expect.stringContaining('attached Conductor')]);
  }
});

onEachStore("what Conductor's clients send", (store) => {
  const engine = suiteEngine(store);

  test('an inline definition needs no name in the request or in its task definitions, and a name may break lines', async () => {
    const name = `two\nlines ${unique()}`;
    const tasks = [simple('a', name, { taskDefinition: { name: '', concurrentExecLimit: 1 } }), noop('b')];
    tasks[1].taskDefinition = {};
    const id = await engine.start('', { workflowDef: { name: 'inline', tasks } });
    expect((await engine.get('/api/tasks/queue/all/verbose'))[name]).toEqual({ a: { size: 1, uacked: 0 } });
    await engine.work(name);
    expect(await engine.ended(id)).toMatchObject({ workflowName: 'inline', status: 'COMPLETED' });
  });

  test('tasks are paged and filtered, and workflows are read in bulk', async () => {
    const id = await engine.run([noop('a'), noop('b'), simple('c', unique())]);
    const refs = async (query) => {
      const { totalHits, results } = await engine.get(`/api/workflow/${id}/tasks?${query}`);
      return [totalHits, results.map((each) => each.referenceTaskName).join('')];
    };
    expect([await refs(''), await refs('start=1&count=1'), await refs('status=SCHEDULED&status=FAILED')]).toEqual([
      [3, 'abc'],
      [3, 'b'],
      [1, 'c'],
    ]);
    expect(await engine.post('/api/workflow/bulk/search?includeTasks=false', [id, 'gone'])).toMatchObject({
      bulkSuccessfulResults: [{ workflowId: id, tasks: [] }],
      bulkErrorResults: { gone: 'No such workflow: gone' },
    });
  });

  test('a domain of 1,000 characters is polled', async () => {
    const wide = Array.from({ length: 1000 }, (_, n) => String.fromCharCode(0x4e00 + ((n * 7919) % 20_000))).join('');
    for (const domain of ['d'.repeat(1000), wide]) {
      const type = unique();
      await engine.run([simple('a', type)], { taskToDomain: { '*': domain } });
      expect(await engine.poll(type, `domain=${encodeURIComponent(domain)}`)).toMatchObject([{ domain }]);
    }
  });

  test('terminating starts the failure workflow only on request', async () => {
    const failureWorkflow = await engine.define([noop('tell')]);
    const name = await engine.define([task('hold', 'WAIT')], { failureWorkflow });
    const [plain, triggering] = [await engine.start(name), await engine.start(name)];
    await engine.delete(`/api/workflow/${plain}`);
    await engine.delete(`/api/workflow/${triggering}?triggerFailureWorkflow=true`);
    expect((await engine.read(plain)).output).toEqual({});
    const started = await engine.ended((await engine.read(triggering)).output['conductor.failure_workflow']);
    expect(started.input.workflowId).toBe(triggering);
  });
});
