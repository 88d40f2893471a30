/** Reads the logs of a workflow's tasks from the attached server, which keeps them in its index. */

import { z } from 'zod';
import type { TaskLogReader } from '../retention/history.js';
import { bodyOf, type ConductorClient } from './client.js';
import { isSuccess, saysNotFound } from './replies.js';

const withTasks = z.object({ tasks: z.array(z.object({ taskId: z.string() })).nullish() });
const logLines = z.array(z.looseObject({}));

export function taskLogReader(client: ConductorClient): TaskLogReader {
  return async (workflow) => {
    const logs = new Map<string, z.output<typeof logLines>>();
    for (const { taskId } of withTasks.parse(workflow).tasks ?? []) {
      const reply = await client.ask({ operation: 'logs', path: `/tasks/${encodeURIComponent(taskId)}/log` });
      // Conductor sends no body when its index has no logs that it can read, as 3.21 does on OpenSearch.
      const hasNone = saysNotFound(reply) || (isSuccess(reply) && reply.text === '');
      if (!hasNone) logs.set(taskId, bodyOf(reply, logLines));
    }
    return logs;
  };
}
