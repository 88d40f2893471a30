/** Random nestings of forks, switches and loops, through failures, pauses, terminations, reruns and cold reads. */

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pause, resume, terminate } from '../../../src/engine/decider/control.js';
import { Decider } from '../../../src/engine/decider/decider.js';
import { acceptJobResult, acceptReport } from '../../../src/engine/decider/replies.js';
import { rerunFrom, restart, retriableTasks, retry } from '../../../src/engine/decider/retry-restart-rerun.js';
import { Execution } from '../../../src/engine/model/execution.js';
import { newWorkflowId } from '../../../src/engine/model/ids.js';
import { compileFor } from '../../../src/engine/running/compile-definition.js';
import { newExecution } from '../../../src/engine/running/new-execution.js';
import { taskFrom, taskRow, workflowFrom, workflowRow } from '../../../src/storage/engine/rows.js';
import { loop, noop, simple, task } from './workflows.js';

const world = { now: 1000, maxTasks: 100_000, catalog: { workflow() {}, task() {} }, isPolled: () => false };
const PASSES = 2;

/** A definition, and how often each of its workers' steps must complete. `pick(n)` is a random number below n. */
function shapeFrom(pick) {
  const expected = {};
  let count = 0;
  const list = (depth, times) => Array.from({ length: 1 + pick(2) }, () => steps(depth, times)).flat();
  const joined = (ref, branches) => [
    task(ref, 'FORK_JOIN', {}, { forkTasks: branches }),
    task(`${ref}j`, 'JOIN', {}, { joinOn: branches.map((branch) => branch.at(-1).taskReferenceName) }),
  ];
  function steps(depth, times) {
    const ref = `s${count++}`;
    const inner = (factor = 1) => list(depth - 1, times * factor);
    const kind = pick(depth > 0 ? 7 : 3);
    if (kind === 0) return [noop(ref)];
    if (kind === 3) return joined(ref, [inner(), inner()]);
    if (kind === 4) return [loop(ref, 'true', inner(PASSES), { items: '${workflow.input.items}' })];
    if (kind === 5) return [loop(ref, `$.${ref}.iteration < ${PASSES}`, inner(PASSES))];
    if (kind === 6) {
      const cases = { decisionCases: { yes: inner() }, defaultCase: inner(0) };
      return [task(ref, 'SWITCH', { on: 'yes' }, { evaluatorType: 'value-param', expression: 'on', ...cases })];
    }
    if (times > 0) expected[ref] = times;
    return [simple(ref, ref, { taskDefinition: { name: ref, retryCount: 1, retryDelaySeconds: 0 } })];
  }
  return { tasks: list(3, 1), expected };
}

function readAgain(run) {
  const cold = new Execution(workflowFrom(workflowRow(run)), run.compiled);
  cold.load([...run.tasks.values()].map((each) => taskFrom(taskRow(run, each), run.compiled)));
  return cold;
}

function revive(decider, pick) {
  const { execution: run } = decider;
  if (run.tasks.size === 0) restart(decider, run.compiled);
  else if (retriableTasks(run).length > 0 && pick(2) === 0) retry(decider);
  else rerunFrom(decider, [...run.tasks.values()][pick(run.tasks.size)], undefined);
}

function answer(decider, pick, status) {
  const waiting = [...decider.execution.pending].filter(({ queue }) => queue);
  const one = waiting[pick(waiting.length || 1)];
  if (one?.awaits) acceptJobResult(decider, one, { ok: true, value: one.currentIteration < PASSES });
  else if (one) acceptReport(decider, one, { status, output: {} });
}

function takeTurn(decider, pick, isCalm) {
  const { status, endTime } = decider.execution.workflow;
  const trouble = isCalm ? -1 : pick(12);
  if (endTime !== undefined) revive(decider, pick);
  else if (trouble === 0) terminate(decider, undefined);
  else if (trouble === 1) pause(decider);
  else if (status === 'PAUSED' && trouble < 6) resume(decider);
  else answer(decider, pick, trouble > 8 ? 'FAILED' : 'COMPLETED');
  decider.advance(pick(3) === 0 ? 1 : 200);
}

test('whatever befalls a workflow on the way, it ends with each step completed once for each pass', () => {
  const check = (random) => {
    const pick = (below) => random.next().value % below;
    const { tasks, expected } = shapeFrom(pick);
    const request = { name: 'main', workflowDef: { name: 'main', tasks }, input: { items: [1, 2] }, taskToDomain: {} };
    let run = newExecution(newWorkflowId(0), { request }, compileFor(request, world.catalog), world.now);
    for (let turn = 0; turn < 1000 && (turn < 30 || run.workflow.status !== 'COMPLETED'); turn++) {
      takeTurn(new Decider(run, world), pick, turn >= 30);
      run.changes = undefined;
      if (pick(5) === 0) run = readAgain(run);
    }
    const completed = {};
    for (const { step, status } of run.tasks.values()) {
      if (step.task.type === 'SIMPLE' && status === 'COMPLETED') completed[step.ref] = (completed[step.ref] ?? 0) + 1;
    }
    expect([run.workflow.status, completed]).toEqual(['COMPLETED', expected]);
  };
  const randomness = fc.noShrink(fc.infiniteStream(fc.noBias(fc.nat())));
  fc.assert(fc.property(randomness, check), { seed: 1, numRuns: 400 });
});
