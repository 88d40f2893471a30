/** The built-in engine, as the cleaner sees it. */

import type { JsonObject } from '../../common/json.js';
import { taskIdOf } from '../../engine/model/ids.js';
import type { History, TaskLogReader } from '../../retention/history.js';
import type { Database } from '../database.js';
import { stored } from '../engine/rows.js';
import { BuiltInExecutions } from './built-in-executions.js';
import { BuiltInIndex } from './built-in-index.js';

function taskLogReader({ query }: Database): TaskLogReader {
  return async (workflow) => {
    const workflowId = String(workflow.workflowId);
    const lines = query.selectFrom('task_log').select(['seq', 'line', 'created_time']);
    const logs = new Map<string, JsonObject[]>();
    for (const row of await lines.where('workflow_id', '=', workflowId).orderBy('id').execute()) {
      const taskId = taskIdOf(workflowId, row.seq);
      const line = { log: stored<string>(row.line), taskId, createdTime: row.created_time };
      logs.get(taskId)?.push(line) ?? logs.set(taskId, [line]);
    }
    return logs;
  };
}

export function builtInHistory(database: Database): History {
  return {
    index: new BuiltInIndex(database),
    executions: new BuiltInExecutions(database),
    readTaskLogs: taskLogReader(database),
  };
}
