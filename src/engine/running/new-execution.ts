/** Creates an execution from a start request. */

import { InvalidInput, Refusal } from '../../common/errors.js';
import { isEmptyObject, type JsonObject } from '../../common/json.js';
import { parseInput } from '../../wire/fields.js';
import type { StartWorkflowRequest } from '../../wire/start-request.js';
import { domain } from '../../wire/task-requests.js';
import type { CompiledDefinition } from '../model/compiled-definition.js';
import { Execution } from '../model/execution.js';
import type { WorkflowState } from '../model/state.js';

const MAX_DEPTH = 50;

/** What a workflow inherits from the one that started it. */
export type Ancestry = Pick<
  WorkflowState,
  'parentId' | 'rootId' | 'parentSeq' | 'depth' | 'isTest' | 'hasSavedDefinition'
>;

export interface WorkflowStart {
  /** If a workflow with this id exists, nothing is started. Without an id, one is generated. */
  id?: string;
  request: StartWorkflowRequest;
  ancestry?: Ancestry;
}

/** The template fills keys that are absent or null. As in Conductor, it holds plain values and no expressions. */
function withTemplate(input: JsonObject, template: JsonObject): JsonObject {
  if (isEmptyObject(template)) return input;
  const given = Object.entries(input).filter(([key, value]) => value !== null || !Object.hasOwn(template, key));
  return { ...template, ...Object.fromEntries(given) };
}

/** Throws an InvalidInput for what the built-in engine refuses in any start. */
export function checkStartRequest({ externalInputPayloadStoragePath, taskToDomain }: StartWorkflowRequest): void {
  if (externalInputPayloadStoragePath) {
    throw InvalidInput.at('externalInputPayloadStoragePath', 'the built-in engine has no external payload storage');
  }
  for (const [type, listed] of Object.entries(taskToDomain)) {
    for (const each of listed.split(',')) parseInput(domain, each.trim(), `taskToDomain.${type}`);
  }
}

export function newExecution(
  id: string,
  { request, ancestry }: WorkflowStart,
  compiled: CompiledDefinition,
  now: number,
): Execution {
  checkStartRequest(request);
  if ((ancestry?.depth ?? 0) > MAX_DEPTH) throw new Refusal(400, `Workflows may be nested at most ${MAX_DEPTH} deep`);
  const { name, version, inputTemplate } = compiled.definition;
  const workflow: WorkflowState = {
    id,
    name,
    version,
    status: 'RUNNING',
    correlationId: request.correlationId || undefined,
    idempotencyKey: request.idempotencyKey || undefined,
    startTime: now,
    updateTime: now,
    wakeAt: undefined,
    revision: 0,
    input: withTemplate(request.input, inputTemplate),
    lastSeq: 0,
    priority: request.priority || undefined,
    taskToDomain: isEmptyObject(request.taskToDomain) ? undefined : request.taskToDomain,
    createdBy: request.createdBy || undefined,
  };
  const execution = new Execution(Object.assign(workflow, ancestry), compiled);
  execution.touch();
  return execution;
}
