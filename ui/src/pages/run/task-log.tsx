/** The lines that a worker has logged for a task. */

import { Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { answer, api } from '../../api/client.js';
import { LIVE, SLOW } from '../../api/query-client.js';
import type { Task } from '../../api/types.js';
import { TextView } from '../../components/json-view.js';
import { Loaded } from '../../components/loaded.js';
import { formatTime } from '../../time/format.js';
import { isOpen } from './task-span.js';

/** An archived task brings its lines along. */
export function TaskLog({ task }: { task: Task & { logs?: { createdTime: number; log: string }[] } }): ReactNode {
  const params = { path: { taskId: task.taskId } };
  const log = useQuery({
    queryKey: ['task-log', task.taskId, task.status],
    // A task without a log answers 204.
    queryFn: async () => task.logs ?? (await answer(api.GET('/api/tasks/{taskId}/log', { params }))) ?? [],
    refetchInterval: isOpen(task) ? LIVE : SLOW,
  });
  return (
    <Loaded query={log}>
      {(lines) =>
        lines.length > 0 ? (
          <TextView
            label="Task log"
            text={lines.map(({ createdTime, log }) => `${formatTime(createdTime)}  ${log}`).join('\n')}
          />
        ) : (
          <Text c="dimmed">The task has no log.</Text>
        )
      }
    </Loaded>
  );
}
