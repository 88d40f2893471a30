/** A workflow as the archive stores it: in the API's shape, with each task's log lines in its `logs`. */

import { isJsonObject, type JsonObject } from '../../common/json.js';

/** `workflow` is undefined for one that is gone. */
export type Copy = { workflowId: string } & ({ workflow: JsonObject | undefined } | { error: unknown });

export function tasksOf({ tasks }: JsonObject): JsonObject[] {
  return Array.isArray(tasks) ? tasks.filter(isJsonObject) : [];
}

/** `logs` goes by task id. */
export function withLogs(workflow: JsonObject, logs: ReadonlyMap<string, readonly JsonObject[]>): JsonObject {
  const tasks = tasksOf(workflow).map((task) => {
    const lines = logs.get(String(task.taskId));
    return lines?.length ? { ...task, logs: lines } : task;
  });
  return { ...workflow, tasks };
}
