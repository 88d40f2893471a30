/** Turns the engine's state into rows and back. */

import { isEmptyObject, type JsonObject, parseJson, stringifyJson } from '../../common/json.js';
import type { CompiledDefinition, Step } from '../../engine/model/compiled-definition.js';
import type { Execution } from '../../engine/model/execution.js';
import {
  isOpen,
  type TaskDetails,
  type TaskState,
  type WorkflowDetails,
  type WorkflowState,
} from '../../engine/model/state.js';
import { DamagedWorkflow } from '../../engine/store.js';
import type { Row } from '../database.js';

/** Later than any time, so that priority ranks before the time of queueing. */
const RANKS_PER_PRIORITY = 1e13;
const TOP_PRIORITY = 99;

type FixedColumn = 'name' | 'version' | 'correlation_id' | 'idempotency_key' | 'parent_id' | 'root_id' | 'start_time';
/** The columns that change as a workflow goes on. */
export type WorkflowProgress = Omit<Row<'workflow'>, FixedColumn | 'snapshot' | 'input' | 'definition'>;

/** The `state` columns. `rehearsal` and `pass` are the released format's keys for `isTest` and `currentIteration`. */
type StoredWorkflow = Omit<WorkflowDetails, 'isTest'> & { rehearsal?: boolean };
type StoredTask = Omit<TaskDetails, 'currentIteration'> & { ref: string; pass?: number };

/** For JSON that the engine stored itself. */
export function stored<Value>(text: string): Value {
  return parseJson(text) as Value;
}

/** Turns any parsing error into a DamagedWorkflow. */
export function decoding<Value>(workflowId: string, decode: () => Value): Value {
  try {
    return decode();
  } catch (error) {
    throw new DamagedWorkflow(workflowId, error);
  }
}

function textUnlessEmpty(value: JsonObject | undefined): string | null {
  return !value || isEmptyObject(value) ? null : stringifyJson(value);
}

function workflowDetails(workflow: WorkflowState): string {
  return stringifyJson({
    lastSeq: workflow.lastSeq,
    variables: workflow.variables,
    priority: workflow.priority,
    taskToDomain: workflow.taskToDomain,
    createdBy: workflow.createdBy,
    parentSeq: workflow.parentSeq,
    depth: workflow.depth,
    reason: workflow.reason,
    failedSeq: workflow.failedSeq,
    failedRefs: workflow.failedRefs,
    failedNames: workflow.failedNames,
    unscheduled: workflow.unscheduled,
    revivedTime: workflow.revivedTime,
    interrupted: workflow.interrupted,
    reshapedAt: workflow.reshapedAt,
    rehearsal: workflow.isTest,
    hasSavedDefinition: workflow.hasSavedDefinition,
  } satisfies Record<keyof StoredWorkflow, unknown>);
}

export function progressRow({ workflow }: Execution): WorkflowProgress {
  return {
    id: workflow.id,
    status: workflow.status,
    update_time: workflow.updateTime,
    end_time: workflow.endTime ?? null,
    wake_at: workflow.wakeAt ?? null,
    revision: workflow.revision,
    state: workflowDetails(workflow),
    output: textUnlessEmpty(workflow.output),
  };
}

export function workflowRow(execution: Execution): Row<'workflow'> {
  const { workflow, compiled } = execution;
  return Object.assign(progressRow(execution), {
    name: workflow.name,
    version: workflow.version,
    correlation_id: workflow.correlationId ?? null,
    idempotency_key: workflow.idempotencyKey ?? null,
    parent_id: workflow.parentId ?? null,
    root_id: workflow.rootId ?? null,
    start_time: workflow.startTime,
    snapshot: compiled.hash ?? null,
    input: stringifyJson(workflow.input),
    definition: compiled.hash ? null : stringifyJson(compiled.definition),
  });
}

export function workflowFrom(row: Omit<Row<'workflow'>, 'definition'>): WorkflowState {
  const { rehearsal: isTest, ...details } = stored<StoredWorkflow>(row.state);
  if (!Number.isInteger(details.lastSeq)) throw new Error('it has no count of its tasks');
  return {
    id: row.id,
    name: row.name,
    version: row.version,
    status: row.status,
    correlationId: row.correlation_id ?? undefined,
    idempotencyKey: row.idempotency_key ?? undefined,
    parentId: row.parent_id ?? undefined,
    rootId: row.root_id ?? undefined,
    startTime: row.start_time,
    updateTime: row.update_time,
    endTime: row.end_time ?? undefined,
    wakeAt: row.wake_at ?? undefined,
    revision: row.revision,
    input: stored(row.input),
    output: row.output === null ? undefined : stored(row.output),
    isTest,
    ...details,
  };
}

/** A running loop's earlier iterations are rebuilt from its tasks, so that they are not written again each time. */
function outputToStore(task: TaskState): JsonObject {
  if (!task.currentIteration || !isOpen(task)) return task.output;
  const { iteration, loopIndex, loopItem } = task.output;
  return loopIndex === undefined ? { iteration } : { iteration, loopIndex, loopItem };
}

export function taskProgressRow({ workflow }: Execution, task: TaskState): Omit<Row<'task'>, 'input'> {
  const {
    seq,
    step,
    input: _input,
    output: _output,
    payloadSize: _payloadSize,
    queue,
    countedAs,
    currentIteration,
    ...details
  } = task;
  const rank = (TOP_PRIORITY - (workflow.priority ?? 0)) * RANKS_PER_PRIORITY + (task.queuedAt ?? 0);
  return {
    workflow_id: workflow.id,
    seq,
    revision: workflow.revision,
    queue: queue ?? null,
    queue_rank: queue === undefined ? null : rank,
    counted_as: countedAs ?? null,
    state: stringifyJson(Object.assign(details, { ref: step.ref, pass: currentIteration }) satisfies StoredTask),
    output: textUnlessEmpty(outputToStore(task)),
  };
}

export function taskRow(execution: Execution, task: TaskState): Row<'task'> {
  return Object.assign(taskProgressRow(execution, task), { input: textUnlessEmpty(task.input) });
}

export function taskFrom(row: Row<'task'>, compiled: CompiledDefinition): TaskState {
  const { ref, pass, ...details } = stored<StoredTask>(row.state);
  const step: Step | undefined = details.definition ? { ref, task: details.definition } : compiled.step(ref);
  if (!step) throw new Error(`task ${row.seq} is not in its definition`);
  return Object.assign(details, {
    seq: row.seq,
    step,
    currentIteration: pass,
    input: row.input === null ? {} : stored<JsonObject>(row.input),
    output: row.output === null ? {} : stored<JsonObject>(row.output),
    queue: row.queue ?? undefined,
    countedAs: row.counted_as ?? undefined,
    payloadSize: (row.input?.length ?? 0) + (row.output?.length ?? 0),
  });
}
