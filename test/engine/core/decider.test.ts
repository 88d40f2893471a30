import { expect, test } from 'vitest';
import { Decider } from '../../../src/engine/decider/decider.js';
import { acceptJobResult, acceptReport, claim } from '../../../src/engine/decider/replies.js';
import { wakeTimeOf } from '../../../src/engine/decider/timers.js';
import { newWorkflowId } from '../../../src/engine/model/ids.js';
import { compileFor } from '../../../src/engine/running/compile-definition.js';
import { newExecution } from '../../../src/engine/running/new-execution.js';
import { taskProgressRow } from '../../../src/storage/engine/rows.js';
import { forkAndJoin, forkOver, loop, noop, simple } from './workflows.js';

const environment = { now: 1000, maxTasks: 100_000, catalog: { workflow() {}, task() {} }, isPolled: () => false };

function deciderFor(tasks) {
  const request = { name: 'main', workflowDef: { name: 'main', tasks }, input: {}, taskToDomain: {} };
  return new Decider(
    newExecution(newWorkflowId(0), { request }, compileFor(request, environment.catalog), environment.now),
    environment,
  );
}

/** As a commit does. Answers with the tasks that it would write. */
function commit({ execution }) {
  const { added, changed } = execution.touch();
  execution.workflow.wakeAt = wakeTimeOf(execution, environment.now);
  execution.changes = undefined;
  return [...added, ...changed];
}

test('a workflow that was interrupted stays due, whatever happens to its tasks before it wakes', () => {
  const decider = deciderFor(forkAndJoin([simple('work')], [noop('a'), noop('b'), noop('c')]));
  decider.advance(3);
  commit(decider);
  claim(decider, decider.execution.latest('work'), 'worker');
  commit(decider);
  expect(decider.execution.workflow.wakeAt).toBe(environment.now);
  decider.advance(100);
  commit(decider);
  expect([decider.execution.latest('c').status, decider.execution.workflow.wakeAt]).toEqual([
    'COMPLETED',
    environment.now + 3_600_000,
  ]);
});

test('a result in a wide fork writes one task, however wide the fork is', () => {
  const decider = deciderFor(forkOver({ forkTaskName: 'work', forkTaskInputs: Array(2000).fill(0) }));
  decider.advance(10_000);
  expect(commit(decider)).toHaveLength(2002);
  acceptReport(decider, decider.execution.latest('_work_7'), { status: 'COMPLETED', output: { n: 1 } });
  decider.advance(100);
  expect(commit(decider).map(({ step }) => step.ref)).toEqual(['_work_7']);
});

test("a running loop's row does not grow with its passes", () => {
  const decider = deciderFor([loop('ever', 'true', [noop('spin')])]);
  decider.advance(1000);
  const task = decider.execution.latest('ever');
  expect(Object.keys(task.output).length).toBeGreaterThan(400);
  expect(taskProgressRow(decider.execution, task).output).toBe(`{"iteration":${task.currentIteration}}`);
});

test('a result that comes after its job was queued again leaves no timer behind', () => {
  const decider = deciderFor([loop('ever', '1 < 2', [noop('a'), simple('work')])]);
  decider.advance(100);
  acceptReport(decider, decider.execution.latest('work'), { status: 'COMPLETED', output: {} });
  decider.advance(100);
  acceptJobResult(decider, decider.execution.latest('ever'), { ok: true, value: true });
  decider.advance(100);
  commit(decider);
  expect([decider.execution.latest('work').iteration, decider.execution.workflow.wakeAt]).toEqual([2, undefined]);
});

function copyingLoop(parameters) {
  const copy = { ...noop('copy'), inputParameters: { text: '${workflow.input.text}' } };
  const decider = deciderFor([loop('ever', 'true', [copy], { inputParameters: parameters })]);
  decider.execution.workflow.input = { text: 'x'.repeat(5_000_000) };
  return decider;
}

test('a loop that copies a large value yields after each copy, and fails before it fills the memory', () => {
  const decider = copyingLoop({});
  decider.advance(200);
  expect(commit(decider)).toHaveLength(2);
  for (let turn = 0; turn < 100; turn++) decider.advance(200);
  expect(decider.execution.workflow).toMatchObject({ status: 'FAILED', reason: expect.stringContaining('characters') });
  expect(decider.execution.tasks.size).toBeLessThan(50);
});

test('passes that a loop has dropped weigh nothing', () => {
  const decider = copyingLoop({ keepLastN: 2 });
  for (let turn = 0; turn < 100; turn++) decider.advance(200);
  expect([decider.execution.workflow.status, decider.execution.latest('ever').currentIteration]).toEqual([
    'RUNNING',
    100,
  ]);
});
