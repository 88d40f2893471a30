/** Every place that users' text or data goes. Each function sends a value there, and answers what comes back. */

import { randomUUID } from 'node:crypto';
import { until } from '../support/servers/program.mjs';

/** A lone surrogate has no UTF-8; these are the bytes that a careless client sends for one. */
const encoded = (text) => text.split('\ud800').map(encodeURIComponent).join('%ED%A0%80');
const only = (list) => (list.length === 1 ? list[0] : { listed: list.length });
const step = (fields) => ({ name: randomUUID(), taskReferenceName: 'step', ...fields });

const start = (app, tasks, request = {}, definition = {}) =>
  app.post('/api/workflow', { name: 'flow', workflowDef: { name: 'flow', tasks, ...definition }, ...request });
const read = (app, id) => app.get(`/api/workflow/${id}`);

async function ended(app, starting) {
  const id = await starting;
  return until('the end', () => read(app, id).then((workflow) => workflow.status !== 'RUNNING' && workflow));
}

/** Starts a workflow of one worker's task, and claims that. */
async function claim(app, { task = step(), request = {}, query = '' } = {}) {
  await start(app, [task], request);
  return app.get(`/api/tasks/poll/${encoded(task.name)}?${query}`);
}

async function report(app, result) {
  const { taskId, workflowInstanceId } = await claim(app);
  await app.post('/api/tasks', { taskId, workflowInstanceId, status: 'COMPLETED', ...result });
  return app.get(`/api/tasks/${taskId}`);
}

/** Answers the schedule's path. */
async function schedule(app, fields = {}, request = {}) {
  const { name = randomUUID() } = fields;
  const startWorkflowRequest = { name: 'flow', workflowDef: { name: 'flow', tasks: [step()] }, ...request };
  await app.post('/api/scheduler/schedules', { name, cronExpression: '0 0 0 29 2 *', startWorkflowRequest, ...fields });
  return `/api/scheduler/schedules/${encoded(name)}`;
}

async function runOf(app, path) {
  await app.post(`${path}/run`);
  return read(app, await until('the start', async () => (await app.get(`${path}/executions`))[0]?.workflowId));
}

async function define(app, fields) {
  const { name = randomUUID() } = fields;
  await app.post('/api/metadata/workflow', { name, tasks: [step()], ...fields });
  return app.get(`/api/metadata/workflow/${encoded(name)}`);
}

export const TEXT_PLACES = {
  "a workflow's name": async (app, name) => {
    await define(app, { name });
    const id = await app.post(`/api/workflow/${encoded(name)}`, {});
    const grouped = await app.get('/api/metadata/workflow/names-and-versions');
    const running = await app.get(`/api/workflow/running/${encoded(name)}`);
    return Object.hasOwn(grouped, name) && only(running) === id && (await read(app, id)).workflowName;
  },
  "a definition's description": async (app, description) => (await define(app, { description })).description,
  'a task type': async (app, name) => {
    await app.post('/api/metadata/taskdefs', [{ name }]);
    await app.get(`/api/metadata/taskdefs/${encoded(name)}`);
    await start(app, [step({ name })]);
    const sizes = [
      await app.get(`/api/tasks/queue/sizes?taskType=${encoded(name)}`),
      await app.get('/api/tasks/queue/all'),
    ];
    return sizes.every((size) => size[name] === 1) && (await app.get(`/api/tasks/poll/${encoded(name)}`)).taskType;
  },
  "a task's reference": async (app, taskReferenceName) => {
    const join = step({ type: 'JOIN', taskReferenceName: 'join', joinOn: [taskReferenceName] });
    const id = await start(app, [step({ type: 'FORK_JOIN', forkTasks: [[step({ taskReferenceName })]] }), join]);
    await app.post(`/api/tasks/${id}/${encoded(taskReferenceName)}/COMPLETED`, { done: true });
    return only(Object.keys((await ended(app, id)).output));
  },
  'a domain': async (app, text) => {
    // Domains are listed with commas, and the spaces around each are not part of it.
    const domain = `<${text}>`;
    const request = { taskToDomain: { '*': domain } };
    return (await claim(app, { request, query: `domain=${encoded(domain)}` })).domain?.slice(1, -1);
  },
  'a task type in taskToDomain': async (app, name) =>
    only(Object.keys((await read(app, await start(app, [step()], { taskToDomain: { [name]: 'eu' } }))).taskToDomain)),
  "a worker's id": async (app, id) => {
    const { taskId, taskType } = await claim(app, { query: `workerid=${encoded(id)}` });
    const { workerId } = only(await app.get(`/api/tasks/queue/polldata?taskType=${taskType}`));
    return workerId === id && (await app.get(`/api/tasks/${taskId}`)).workerId;
  },
  'a correlation id': async (app, correlationId) => {
    await start(app, [step()], { correlationId });
    const grouped = await app.post('/api/workflow/flow/correlated', [correlationId]);
    const listed = await app.get(`/api/workflow/flow/correlated/${encoded(correlationId)}`);
    return Object.hasOwn(grouped, correlationId) && only(listed).correlationId;
  },
  'an idempotency key': async (app, idempotencyKey) => {
    const again = () => start(app, [step()], { idempotencyKey, idempotencyStrategy: 'RETURN_EXISTING' });
    const first = await again();
    return (await again()) === first && idempotencyKey;
  },
  'a log line': async (app, log) => {
    const { taskId } = await report(app, { logs: [{ log }] });
    return only(await app.get(`/api/tasks/${taskId}/log`)).log;
  },
  "a task's reason": async (app, reasonForIncompletion) => {
    const task = await report(app, { status: 'FAILED_WITH_TERMINAL_ERROR', reasonForIncompletion });
    const workflow = await read(app, task.workflowInstanceId);
    return workflow.reasonForIncompletion.includes(reasonForIncompletion) && task.reasonForIncompletion;
  },
  'the reason to terminate': async (app, reason) => {
    const id = await start(app, [step()]);
    await app.delete(`/api/workflow/${id}?reason=${encoded(reason)}`);
    return (await read(app, id)).reasonForIncompletion;
  },
  "a TERMINATE task's reason": async (app, terminationReason) => {
    const task = step({ type: 'TERMINATE', inputParameters: { terminationStatus: 'FAILED', terminationReason } });
    return (await ended(app, start(app, [task]))).reasonForIncompletion;
  },
  "a switch's value": async (app, value) => {
    const fallback = step({ type: 'NOOP', taskReferenceName: 'other' });
    const choice = { type: 'SWITCH', evaluatorType: 'value-param', expression: 'value', inputParameters: { value } };
    const task = step({
      ...choice,
      decisionCases: { never: [step({ taskReferenceName: 'no' })] },
      defaultCase: [fallback],
    });
    const { tasks } = await ended(app, start(app, [task]));
    return tasks[1]?.referenceTaskName === 'other' && tasks[0].outputData.selectedCase;
  },
  "a hold's reason": async (app, reason) => {
    const id = await start(app, [step()]);
    await app.put(`/api/retention/holds/${id}`, { reason });
    return (await app.get('/api/retention/holds')).find(({ workflowId }) => workflowId === id).reason;
  },
  'a retention rule': async (app, workflow) => {
    await app.put('/api/retention/rules', [{ workflow, days: 1 }]);
    return only(await app.get('/api/retention/rules')).workflow;
  },
  "a schedule's name": async (app, name) => {
    const path = await schedule(app, { name });
    await runOf(app, path);
    const found = await app.get(`/api/scheduler/schedules/search?scheduleName=${encoded(name)}`);
    return found.results.some((each) => each.name === name) && (await app.get(path)).name;
  },
  "a schedule's description": async (app, description) =>
    (await app.get(await schedule(app, { description }))).description,
  'the reason for a pause': async (app, reason) => {
    const path = await schedule(app);
    await app.put(`${path}/pause?reason=${encoded(reason)}`);
    return (await app.get(path)).pausedReason;
  },
  "a schedule's tag": async (app, text) => {
    const path = await schedule(app);
    await app.put(`${path}/tags`, [{ key: text, value: text }]);
    const { key, value } = only(await app.get(`${path}/tags`));
    return key === value && value;
  },
  "a definition's tag": async (app, text) => {
    const path = `/api/metadata/workflow/${(await define(app, {})).name}/tags`;
    await app.put(path, [{ key: text, value: text }]);
    const { key, value } = only(await app.get(path));
    return key === value && value;
  },
  "a calendar's name": async (app, name) => {
    await app.put(`/api/scheduler/calendars/${encoded(name)}`, { description: name });
    const { policy } = await app.get(await schedule(app, { policy: { excludeCalendars: [name] } }));
    return (await app.get(`/api/scheduler/calendars/${encoded(only(policy.excludeCalendars))}`)).description;
  },
  'an unknown id in a bulk call': async (app, id) =>
    only(Object.keys((await app.put('/api/workflow/bulk/pause', [id])).bulkErrorResults)),
  'an unknown name in a bulk call': async (app, name) =>
    only(Object.keys((await app.put('/api/scheduler/bulk/resume', [`${name}?`])).bulkErrorResults)).slice(0, -1),
};

const INPUT = `\${workflow.input.data}`;
const through = (app, data, task) => ended(app, start(app, [step(task)], { input: { data } }));

export const DATA_PLACES = {
  "a workflow's input": async (app, input) => (await read(app, await start(app, [step()], { input }))).input,
  "a definition's template": async (app, inputTemplate) => (await define(app, { inputTemplate })).inputTemplate,
  "a task's input": async (app, inputParameters) => (await claim(app, { task: step({ inputParameters }) })).inputData,
  "a task's output": async (app, outputData) =>
    (await read(app, (await report(app, { outputData })).workflowInstanceId)).output,
  'the variables': async (app, inputParameters) =>
    (await through(app, {}, { type: 'SET_VARIABLE', inputParameters })).variables,
  "a sub-workflow's input and output": async (app, data) => {
    const workflowDefinition = { name: 'child', tasks: [step({ type: 'NOOP' })], outputParameters: { data: INPUT } };
    const subWorkflowParam = { name: 'child', workflowDefinition };
    return (await through(app, data, { type: 'SUB_WORKFLOW', subWorkflowParam, inputParameters: { data: INPUT } }))
      .output.data;
  },
  "a schedule's input": async (app, data) =>
    (await runOf(app, await schedule(app, {}, { input: { data } }))).input.data,
  "a script's result": async (app, data) => {
    const inputParameters = { evaluatorType: 'javascript', expression: '$.data', data: INPUT };
    return (await through(app, data, { type: 'INLINE', inputParameters })).output.result;
  },
};
