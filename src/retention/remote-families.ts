/** Reads families from a server one workflow at a time, up by `parentWorkflowId` and down by the tasks. */

import pLimit from 'p-limit';
import { z } from 'zod';
import { Unavailable } from '../common/errors.js';
import type { JsonObject } from '../common/json.js';
import { parseInput } from '../wire/fields.js';
import { tasksOf, withLogs } from './archive/copies.js';
import { familiesOf, idsOf } from './families.js';
import {
  type FamilyReading,
  type IndexEntries,
  MAX_FAMILY_SIZE,
  type Member,
  type RemoteWorkflows,
} from './history.js';
import { failedObstacle } from './obstacles.js';
import { isFinished } from './rules.js';
import { originIn } from './schedule-origin.js';

export const REQUESTS_AT_ONCE = 4;

const remoteWorkflow = z.object({
  status: z.string(),
  workflowName: z.string().nullish(),
  workflowDefinition: z.object({ name: z.string() }).nullish(),
  correlationId: z.string().nullish(),
  input: z.unknown().optional(),
  externalInputPayloadStoragePath: z.string().nullish(),
  createTime: z.number().nullish(),
  startTime: z.number().nullish(),
  endTime: z.number().nullish(),
  updateTime: z.number().nullish(),
  parentWorkflowId: z.string().nullish(),
  tasks: z.array(z.object({ taskId: z.string().nullish(), subWorkflowId: z.string().nullish() })).nullish(),
});

interface RemoteMember extends Member {
  childIds: string[];
}

/** One request. */
export async function readWorkflow(
  remote: RemoteWorkflows,
  workflowId: string,
): Promise<{ member: RemoteMember; entries: IndexEntries } | undefined> {
  const given = await remote.getWorkflow(workflowId);
  if (!given) return undefined;
  const workflow = parseInput(remoteWorkflow, given, 'workflow');
  const endTime = workflow.endTime || workflow.updateTime || 0;
  if (isFinished(workflow.status) && endTime === 0) throw new Error('It is finished, but does not say since when');
  const tasks = workflow.tasks ?? [];
  const origin = originIn(workflow.input);
  const isExternal = origin.scheduleName === undefined && workflow.externalInputPayloadStoragePath;
  const member: RemoteMember = {
    workflowId,
    workflowName: workflow.workflowName ?? workflow.workflowDefinition?.name ?? '',
    status: workflow.status,
    endTime,
    parentId: workflow.parentWorkflowId || undefined,
    revision: workflow.updateTime ?? 0,
    startTime: workflow.startTime || workflow.createTime || undefined,
    correlationId: workflow.correlationId || undefined,
    ...(isExternal ? { inputUnreadable: true } : origin),
    taskCount: tasks.length,
    childIds: tasks.flatMap(({ subWorkflowId }) => subWorkflowId || []),
  };
  return { member, entries: { workflowId, taskIds: tasks.flatMap(({ taskId }) => taskId || []) } };
}

async function readMember(remote: RemoteWorkflows, workflowId: string): Promise<RemoteMember | undefined> {
  const read = await readWorkflow(remote, workflowId);
  const indexOnly = read && isFinished(read.member.status) && (await remote.isIndexOnly?.(read.entries));
  return indexOnly ? { ...read.member, indexOnly } : read?.member;
}

export async function readRemoteCopy(remote: RemoteWorkflows, workflowId: string): Promise<JsonObject | undefined> {
  const workflow = await remote.getWorkflow(workflowId);
  if (!workflow) return undefined;
  const logs = new Map<string, JsonObject[]>();
  for (const { taskId } of tasksOf(workflow))
    if (typeof taskId === 'string') logs.set(taskId, await remote.getTaskLog(taskId));
  return withLogs(workflow, logs);
}

export async function readRemoteMembers(remote: RemoteWorkflows, workflowIds: readonly string[]): Promise<Member[]> {
  const limit = pLimit(REQUESTS_AT_ONCE);
  const reads = workflowIds.map((id) => limit(readMember, remote, id));
  const members = await Promise.all(reads).finally(() => limit.clearQueue());
  return members.filter((member) => member !== undefined);
}

const relativesOf = (member: RemoteMember | undefined): string[] =>
  member ? [...(member.parentId === undefined ? [] : [member.parentId]), ...member.childIds] : [];

async function readWithRelatives(
  remote: RemoteWorkflows,
  workflowIds: readonly string[],
): Promise<{ found: Map<string, RemoteMember>; faults: Map<string, string> }> {
  const [found, faults, asked] = [new Map<string, RemoteMember>(), new Map<string, string>(), new Set<string>()];
  const limit = pLimit(REQUESTS_AT_ONCE);
  const read = async (id: string): Promise<void> => {
    try {
      if (found.size >= MAX_FAMILY_SIZE) throw new Error(`The batch has more than ${MAX_FAMILY_SIZE} relatives`);
      const member = await readMember(remote, id);
      if (member) found.set(id, member);
    } catch (error) {
      if (error instanceof Unavailable) throw error;
      faults.set(id, `Workflow ${id} cannot be read: ${failedObstacle(error).message}`);
    }
  };
  for (let wave = [...new Set(workflowIds)]; wave.length > 0; ) {
    for (const id of wave) asked.add(id);
    await Promise.all(wave.map((id) => limit(read, id))).finally(() => limit.clearQueue());
    wave = [...new Set(wave.flatMap((id) => relativesOf(found.get(id))))].filter((id) => !asked.has(id));
  }
  return { found, faults };
}

/** A family with one member that cannot be read is unreadable as a whole, since that one may be running. */
export async function readRemoteFamilies(
  remote: RemoteWorkflows,
  workflowIds: readonly string[],
): Promise<FamilyReading> {
  const { found, faults } = await readWithRelatives(remote, workflowIds);
  const asked = new Set(workflowIds);
  const faultOf = new Map(faults);
  const families = familiesOf(found).filter((family) => {
    const ids = idsOf(family);
    const relatives = ids.flatMap((id) => relativesOf(found.get(id)));
    const fault = relatives.map((id) => faults.get(id)).find((message) => message !== undefined);
    if (fault !== undefined) for (const id of ids) faultOf.set(id, fault);
    return fault === undefined && ids.some((id) => asked.has(id));
  });
  const unreadable = [...faultOf].filter(([id]) => asked.has(id));
  return { families, unreadable: unreadable.map(([workflowId, message]) => ({ workflowId, message })) };
}
