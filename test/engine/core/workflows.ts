/** Short ways to write definitions, and to play the worker. */

import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { beforeAll, expect, onTestFinished } from 'vitest';
import { atSuiteEnd, testApp } from '../../support/app.js';

export const unique = () => `t${randomUUID().slice(0, 8)}`;

export const task = (ref, type, inputParameters = {}, more = {}) => ({
  name: ref,
  taskReferenceName: ref,
  type,
  inputParameters,
  ...more,
});
export const simple = (ref, name = ref, more = {}) => task(ref, 'SIMPLE', {}, { name, ...more });
export const noop = (ref) => task(ref, 'NOOP');
export const inline = (ref, expression, input = {}) =>
  task(ref, 'INLINE', { evaluatorType: 'javascript', expression, ...input });
export const loop = (ref, loopCondition, loopOver, more = {}) =>
  task(ref, 'DO_WHILE', {}, { loopCondition, loopOver, ...more });
export const subWorkflow = (ref, name) => task(ref, 'SUB_WORKFLOW', {}, { subWorkflowParam: { name } });
export const forkAndJoin = (...branches) => [
  task('fork', 'FORK_JOIN', {}, { forkTasks: branches }),
  task('join', 'JOIN', {}, { joinOn: branches.map((branch) => branch.at(-1).taskReferenceName) }),
];
export const forkOver = (input) => [task('fan', 'FORK_JOIN_DYNAMIC', input), task('join', 'JOIN')];

export const outline = ({ tasks }) => tasks.map((each) => `${each.referenceTaskName} ${each.status}`);

/** Adds the engine's routes to a client. */
export function driving(app) {
  const engine = {
    ...app,
    async define(tasks, more = {}) {
      const definition = { name: unique(), tasks, ...more };
      await app.put('/api/metadata/workflow', [definition]);
      return definition.name;
    },
    async defineTask(more = {}) {
      const name = unique();
      await app.post('/api/metadata/taskdefs', [{ name, retryCount: 0, ...more }]);
      return name;
    },
    start: (name, more = {}) => app.post('/api/workflow', { name, ...more }),
    run: async (tasks, request, more) => engine.start(await engine.define(tasks, more), request),
    read: (id) => app.get(`/api/workflow/${id}`),
    statusOf: async (id) => (await app.get(`/api/workflow/${id}/status`)).status,
    async ended(id) {
      await expect.poll(() => engine.statusOf(id), { timeout: 120_000 }).not.toMatch(/RUNNING|PAUSED/);
      return engine.read(id);
    },
    poll: (type, query = '') => app.get(`/api/tasks/poll/batch/${encodeURIComponent(type)}?timeout=0&${query}`),
    async take(type) {
      const [taken] = await app.get(`/api/tasks/poll/batch/${encodeURIComponent(type)}?timeout=30000`);
      expect(taken, `a task of type ${type}`).toBeDefined();
      return taken;
    },
    reply: ({ taskId }, status = 'COMPLETED', more = {}) => app.post('/api/tasks', { taskId, status, ...more }),
    work: async (type, status, outputData) => engine.reply(await engine.take(type), status, { outputData }),
  };
  return engine;
}

export const testEngine = async (options) => driving(await testApp(options));

/** One server for a whole suite; the object is filled in before the first test. */
export function suiteEngine(store, options = {}) {
  const atEnd = atSuiteEnd();
  const engine = {};
  beforeAll(async () => void Object.assign(engine, await testEngine({ store, atEnd, ...options })));
  return engine;
}

/** A loopback server that leaves each request open until the test answers it. */
export async function heldRequests() {
  const held = [];
  const server = createServer((_, response) => held.push(response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const call = task('call', 'HTTP', {
    uri: `http://127.0.0.1:${server.address().port}/`,
    method: 'GET',
    readTimeOut: 120_000,
  });
  return { held, call };
}
