import { describe, expect, test } from 'vitest';
import { MetadataService } from '../../../src/engine/metadata/metadata-service.js';
import { readWorkflowDef } from '../../../src/engine/metadata/validation.js';
import { sqlDefinitionStore } from '../../../src/storage/definition-store.js';
import { taskDef, workflowDef } from '../../../src/wire/definitions.js';
import { ManualClock } from '../../support/manual-clock.js';
import { onEachStore, testDatabase, testLog } from '../../support/stores.js';

const task = (type, fields = {}, reference = 'a') => ({
  name: reference,
  taskReferenceName: reference,
  type,
  ...fields,
});
const input = (inputParameters) => ({ inputParameters });
const choice = (tasks, fields = {}) =>
  task('SWITCH', { evaluatorType: 'value-param', expression: 'k', decisionCases: { x: tasks }, ...fields });
const read = (tasks, taskDefs = {}) => readWorkflowDef({ name: 'w', tasks }, { task: (name) => taskDefs[name] }, '');

describe('a workflow definition', () => {
  test.each([
    [[], 'tasks: must list'],
    [[{ name: 'a' }], 'tasks.0.taskReferenceName: is required'],
    [[choice([task('NOOP')])], 'tasks.0.decisionCases.x.0.taskReferenceName: must be unique'],
    [
      [task('NOOP', input({ p: ['x ${fetchh.output}'] })), task('NOOP', {}, 'fetch')],
      'tasks.0.inputParameters.p.0: no task has the reference "fetchh"; did you mean fetch?',
    ],
    [[task('NOOP', input({ p: '${workflow.input.${zz.output.k}}' }))], 'reference "zz"'],
    [[task('NOOP', input({ p: '${HOME}' }))], 'reference "HOME"'],
    [[task('NOOP', input({ p: '${workflow.input.a b}' }))], 'is not a path'],
    [[task('NOOP', input({ p: '${}' }))], 'is not a path'],
    [[task('NOOP', input({ p: '${a.output[?(@ =~ /(?=a)/)]}' }))], 'cannot be used in a filter'],
    [[choice([task('HTTP', {}, 'b')])], 'x.0.inputParameters: needs http_request or uri'],
    [[task('JSON_JQ_TRANSFORM')], 'needs queryExpression'],
    [[task('TERMINATE')], 'terminationStatus: must be one of'],
    [[task('TERMINATE', { optional: true, ...input({ terminationStatus: 'FAILED' }) })], 'cannot be optional'],
    [[choice([], { evaluatorType: null })], 'evaluatorType: is required'],
    [[choice([], { decisionCases: {} })], 'at least one case'],
    [[choice([], { evaluatorType: 'javascript', expression: 'a b (' })], 'expression: is not valid JavaScript'],
    [[task('DECISION', { decisionCases: { x: [] } })], 'caseValueParam: is required'],
    [[task('DO_WHILE', { loopCondition: 'false' })], 'loopOver: must list'],
    [[task('FORK_JOIN')], 'forkTasks: must list'],
    [[task('FORK_JOIN_DYNAMIC')], 'dynamicForkTasksParam: is required'],
    [[task('FORK_JOIN_DYNAMIC', { dynamicForkJoinTasksParam: 'a', dynamicForkTasksParam: 'b' })], 'cannot be combined'],
    [[task('DYNAMIC')], 'dynamicTaskNameParam: is required'],
    [[task('SUB_WORKFLOW')], 'subWorkflowParam: is required'],
    [[task('WAIT', input({ duration: 'soon' }))], 'tasks.0.inputParameters.duration: must be'],
    [[task('EVENT')], 'sink: is required'],
    [Array.from({ length: 10_001 }, (_, n) => task('NOOP', {}, `t${n}`)), 'at most 10000 tasks'],
  ])('is refused, naming the field: %# ($1)', (tasks, message) => expect(() => read(tasks)).toThrow(message));

  test.each([
    [
      'a later task, an escape and the task id',
      [task('NOOP', input({ p: "${b.output} $${x} ${CPEWF_TASK_ID} ${['b'].input}" })), task('NOOP', {}, 'b')],
    ],
    [
      'an unknown reference in a nested task, as Conductor has it',
      [choice([task('NOOP', input({ p: '${zz.output}' }), 'b')])],
    ],
    ['a type that only Conductor runs', [task('LLM_CHAT_COMPLETE')]],
  ])('may hold %s', (_, tasks) => expect(read(tasks).tasks).toHaveLength(tasks.length));

  test("may leave a task's required input to its definition's template", () => {
    expect(read([task('HTTP')], { a: { inputTemplate: { http_request: {} } } }).name).toBe('w');
  });
});

onEachStore('the definitions', (store) => {
  const workflow = (version, description?) =>
    workflowDef.parse({ name: 'w', version, description, tasks: [task('NOOP')] });

  async function twoNodes() {
    const clock = new ManualClock();
    const database = await testDatabase(store, { clock });
    const node = () => new MetadataService(sqlDefinitionStore(database), clock, testLog);
    return { one: node(), other: node(), clock, database };
  }

  test('that one node saves, changes or deletes are what the other uses at once, even with the clock set back', async () => {
    const { one, other, clock } = await twoNodes();
    const latest = async () => (await other.catalog()).workflow('w');
    expect(await latest()).toBeUndefined();
    await one.saveWorkflows([workflow(10), workflow(9)], { actor: '' });
    expect(await latest()).toMatchObject({ version: 10 });
    clock.advance(-60_000);
    await one.saveWorkflows([workflow(10, 'first'), workflow(10, 'last')], { actor: '' });
    expect(await latest()).toMatchObject({ description: 'last' });
    await one.delete('workflow', 'w', 10, { actor: '' });
    expect(await latest()).toMatchObject({ version: 9 });
  });

  test('stay the same objects while others change', async () => {
    const { one } = await twoNodes();
    await one.saveWorkflows([workflow(1)], { actor: '' });
    const before = await one.workflow('w');
    await one.saveTasks([taskDef.parse({ name: 't' })], { actor: '' });
    expect(await one.workflow('w', 0)).toBe(before);
  });

  test('are created once when nodes race', async () => {
    const { one, other } = await twoNodes();
    const attempts = await Promise.allSettled(
      [one, other, one, other].map((node) => node.createWorkflow(workflow(1), false, { actor: '' })),
    );
    expect(attempts.map(({ reason }) => reason?.status ?? 200).sort()).toEqual([200, 409, 409, 409]);
  });

  test('keep their creation when they are saved again', async () => {
    const { one, clock } = await twoNodes();
    const createTime = clock.now();
    await one.saveWorkflows([workflow(1)], { actor: 'ann' });
    clock.advance(5);
    await one.createWorkflow({ ...workflow(1), createTime: 1 }, true, { actor: 'bo' });
    expect(await one.workflow('w')).toMatchObject({
      createTime,
      createdBy: 'ann',
      updateTime: createTime + 5,
      updatedBy: 'bo',
    });
  });

  test('can be listed, and mended, when one is damaged', async () => {
    const { one, other, database } = await twoNodes();
    await one.saveWorkflows([workflow(1), workflow(2)], { actor: '' });
    await database.query.updateTable('definition').set({ json: '{' }).where('version', '=', 1).execute();
    expect(await other.workflows()).toMatchObject([{ version: 2 }]);
    await other.createWorkflow(workflow(1), false, { actor: '' });
    expect(await other.workflows()).toHaveLength(2);
  });
});
