/** What one task was given, what it gave back, and why it failed. */

import { SimpleGrid, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Task } from '../../api/types.js';
import { Fact, Facts } from '../../components/facts.js';
import { JsonView } from '../../components/json-view.js';
import { Notice } from '../../components/notice.js';
import { RunLink } from '../../components/run-link.js';
import { verdictOf } from '../../components/status.js';
import { Time } from '../../components/times.js';
import { formatDuration } from '../../time/format.js';
import { TaskLog } from './task-log.js';
import { fullNameOf } from './task-name.js';
import type { TaskSpan } from './task-span.js';
import classes from './tasks.module.css';

export function TaskDetail({ task, span }: { task: Task; span: TaskSpan }): ReactNode {
  const { label, tone } = verdictOf(task.status);
  return (
    <Stack gap="sm" className={classes.detail}>
      {task.reasonForIncompletion && (
        <Notice tone={tone} title={label}>
          {task.reasonForIncompletion}
        </Notice>
      )}
      <Facts>
        <Fact label="Task">{fullNameOf(task)}</Fact>
        <Fact label="Task id">{task.taskId}</Fact>
        <Fact label="Scheduled">
          <Time at={span.queued} />
        </Fact>
        <Fact label="Queued for">{span.started > span.queued && formatDuration(span.started - span.queued)}</Fact>
        <Fact label="Worker">{task.workerId}</Fact>
        <Fact label="Domain">{task.domain}</Fact>
        <Fact label="Sub-workflow">{task.subWorkflowId && <RunLink id={task.subWorkflowId} />}</Fact>
      </Facts>
      <SimpleGrid cols={{ base: 1, sm: 2 }} spacing="sm">
        <JsonView label="Task input" value={task.inputData} />
        <JsonView label="Task output" value={task.outputData} />
      </SimpleGrid>
      <TaskLog task={task} />
    </Stack>
  );
}
