/** Reads, terminates and removes single workflows of the attached server. */

import { z } from 'zod';
import { Refusal, Unavailable } from '../common/errors.js';
import type { JsonObject } from '../common/json.js';
import { jsonObject } from '../wire/fields.js';
import { isFinal, workflowStatus } from '../wire/start-request.js';
import { bodyOf, type ConductorClient } from './client.js';
import type { Reply } from './exchange.js';
import { complaintOf, describe, isPassingFault, isSuccess, refusesToken, saysNotFound } from './replies.js';

/** What we read of a workflow. Versions differ in where they put its name. */
export const workflowOutline = z.object({
  workflowId: z.string(),
  status: workflowStatus,
  workflowName: z.string().nullish(),
  workflowType: z.string().nullish(),
  correlationId: z.string().nullish(),
  parentWorkflowId: z.string().nullish(),
  input: jsonObject.nullish(),
  externalInputPayloadStoragePath: z.string().nullish(),
  startTime: z.number().nullish(),
  endTime: z.number().nullish(),
  reasonForIncompletion: z.string().nullish().catch(undefined),
  failedTaskNames: z.array(z.string()).nullish().catch(undefined),
  failedReferenceTaskNames: z.array(z.string()).nullish().catch(undefined),
});
export type WorkflowOutline = z.output<typeof workflowOutline>;

export const nameOf = (workflow: WorkflowOutline): string => workflow.workflowName ?? workflow.workflowType ?? '';

/** An id that a server would read as another route, or as several steps of a path, names no workflow. */
const NOT_AN_ID = /^(\.*|bulk|search.*|external-?storage-?location)$|[/\\\p{Cc}]/u;

const pathOf = (workflowId: string): string => `/workflow/${encodeURIComponent(workflowId)}`;

/** A store that ignores letter case would answer to a spelling that no hold is kept under. */
function onlyAsSpelled<Workflow extends { workflowId: string }>(id: string, workflow?: Workflow): Workflow | undefined {
  return workflow?.workflowId === id ? workflow : undefined;
}

export class Workflows {
  constructor(private readonly client: ConductorClient) {}

  async outline(workflowId: string): Promise<WorkflowOutline | undefined> {
    const reply = await this.read(workflowId, false);
    return onlyAsSpelled(workflowId, reply && bodyOf(reply, workflowOutline));
  }

  async withTasks(workflowId: string): Promise<JsonObject | undefined> {
    const reply = await this.read(workflowId, true);
    return onlyAsSpelled(workflowId, reply && bodyOf(reply, z.looseObject({ workflowId: z.string() })));
  }

  /** Older versions answer 204 for a task that the store does not have. */
  async hasTask(taskId: string): Promise<boolean> {
    const reply = await this.client.ask({ operation: 'get', path: `/tasks/${encodeURIComponent(taskId)}` });
    if (!isSuccess(reply) && !saysNotFound(reply)) throw new Error(describe(reply));
    return isSuccess(reply) && reply.text !== '';
  }

  /** Reads first, because Conductor would rewrite the status of one that has failed. */
  async terminate(workflowId: string, reason: string): Promise<void> {
    const workflow = await this.outline(workflowId);
    if (!workflow || isFinal(workflow.status)) return;
    const path = pathOf(workflowId);
    const reply = await this.client.ask({ operation: 'terminate', method: 'DELETE', path, query: { reason } });
    if (!isSuccess(reply) && !saysNotFound(reply) && reply.status !== 409) throw new Refusal(502, describe(reply));
  }

  /** Not `archiveWorkflow=true`, which on a SQL index keeps nothing and leaves its rows there for ever. */
  async remove(workflowId: string): Promise<void> {
    const path = `${pathOf(workflowId)}/remove`;
    const query = { archiveWorkflow: false };
    const exchanged = await this.client.send({ operation: 'remove', method: 'DELETE', path, query });
    if (exchanged.kind !== 'reply' || isPassingFault(exchanged)) throw new Unavailable(describe(exchanged));
    if (isSuccess(exchanged) || saysNotFound(exchanged)) return;
    const concernsThisOne = complaintOf(exchanged) !== undefined && !refusesToken(exchanged);
    throw concernsThisOne ? new Error(describe(exchanged)) : new Unavailable(describe(exchanged));
  }

  /** Conductor keeps logs in its index, and sends no body when that has none that it can read. */
  async taskLog(taskId: string): Promise<JsonObject[]> {
    const reply = await this.client.ask({ operation: 'logs', path: `/tasks/${encodeURIComponent(taskId)}/log` });
    return saysNotFound(reply) || (isSuccess(reply) && reply.text === '') ? [] : bodyOf(reply, z.array(jsonObject));
  }

  private async read(workflowId: string, includeTasks: boolean): Promise<Reply | undefined> {
    if (NOT_AN_ID.test(workflowId)) return undefined;
    const reply = await this.client.ask({ operation: 'get', path: pathOf(workflowId), query: { includeTasks } });
    return saysNotFound(reply) ? undefined : reply;
  }
}
