/** Makes a run out of a start request. */

import { InvalidInput, Refusal } from '../../common/errors.js';
import { isEmptyObject, type JsonObject } from '../../common/json.js';
import { parseInput } from '../../wire/fields.js';
import type { StartWorkflowRequest } from '../../wire/start-request.js';
import { domain } from '../../wire/task-requests.js';
import type { Blueprint } from '../model/blueprint.js';
import { Run } from '../model/run.js';
import type { WorkflowState } from '../model/state.js';

export const MAX_DEPTH = 50;

/** What a workflow has from the one that started it. */
export type Lineage = Pick<WorkflowState, 'parentId' | 'rootId' | 'parentSeq' | 'depth' | 'rehearsal'>;

export interface StartOrder {
  /** A start that names a stored workflow is the same start. Without an id, a new one is made. */
  id?: string;
  request: StartWorkflowRequest;
  lineage?: Lineage;
}

/** The template fills keys that are absent or null. As in Conductor, it holds plain values and no expressions. */
function withTemplate(input: JsonObject, template: JsonObject): JsonObject {
  if (isEmptyObject(template)) return input;
  const given = Object.entries(input).filter(([key, value]) => value !== null || !Object.hasOwn(template, key));
  return { ...template, ...Object.fromEntries(given) };
}

function checkDomains(taskToDomain: Record<string, string>): void {
  for (const [type, listed] of Object.entries(taskToDomain)) {
    for (const each of listed.split(',')) parseInput(domain, each.trim(), `taskToDomain.${type}`);
  }
}

export function newRun(id: string, { request, lineage }: StartOrder, blueprint: Blueprint, now: number): Run {
  if (request.externalInputPayloadStoragePath) {
    throw InvalidInput.at('externalInputPayloadStoragePath', 'the built-in engine has no external payload storage');
  }
  if ((lineage?.depth ?? 0) > MAX_DEPTH) throw new Refusal(400, `Workflows may be nested at most ${MAX_DEPTH} deep`);
  checkDomains(request.taskToDomain);
  const { name, version, inputTemplate } = blueprint.definition;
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
  const run = new Run(Object.assign(workflow, lineage), blueprint);
  run.touch();
  return run;
}
