/** Gives a server one of everything, so that generated requests reach past 404. */

const work = { name: 'work', taskReferenceName: 'work' };
const FLOW = { name: 'flow', version: 1, tasks: [work, { ...work, taskReferenceName: 'more' }] };
const SCHEDULE = { name: 'nightly', cronExpression: '0 0 2 * * *', startWorkflowRequest: { name: 'flow' } };
const BACKFILL = { from: '2024-01-01T00:00:00Z', to: '2024-01-02T00:00:00Z' };

/** Can be repeated, to put back what was deleted. Answers what exists, by the kind of name or id. */
export async function seed(server) {
  // The fuzzer deletes things at any moment, so a step may be refused.
  const send = async (method, path, body) => {
    const reply = await server.call(method, `/api${path}`, body);
    return reply.status < 300 ? reply.body : undefined;
  };
  await send('POST', '/metadata/taskdefs', [{ name: 'work', retryCount: 0 }]);
  await send('PUT', '/metadata/workflow', [FLOW]);
  await send('PUT', '/scheduler/calendars/holidays', { dates: ['2027-01-01'] });
  await send('POST', '/scheduler/schedules', SCHEDULE);
  await send('PUT', '/scheduler/schedules/nightly/tags', [{ key: 'team', value: 'billing' }]);
  const backfill = await send('POST', '/scheduler/schedules/nightly/backfill', BACKFILL);
  const pass = await send('POST', '/retention/runs?dryRun=true&wait=true');

  const start = () => send('POST', '/workflow', { name: 'flow', correlationId: 'order' });
  const [running, paused, ended] = [await start(), await start(), await start()];
  await send('PUT', `/workflow/${paused}/pause`);
  await send('DELETE', `/workflow/${ended}`);
  const workflow = await send('GET', `/workflow/${running}`);
  return {
    workflowId: [running, paused, ended].filter(Boolean),
    taskId: workflow?.tasks.map(({ taskId }) => taskId) ?? [],
    backfill: [backfill?.id].filter(Boolean),
    pass: [pass?.id].filter(Boolean),
    workflow: ['flow'],
    version: [1],
    task: ['work'],
    schedule: ['nightly'],
    calendar: ['holidays'],
    correlationId: ['order'],
  };
}
