/** A run's tasks on one time axis. Choosing one opens its input, output and failure. */

import { Box, Button, Text, UnstyledButton } from '@mantine/core';
import { ListTodo } from 'lucide-react';
import { Fragment, type ReactNode, useState } from 'react';
import type { Task, Workflow } from '../../api/types.js';
import { Empty } from '../../components/empty.js';
import { Panel } from '../../components/panel.js';
import { Status, verdictOf } from '../../components/status.js';
import { useQueryString } from '../../components/use-query-string.js';
import { formatDuration, formatNumber } from '../../time/format.js';
import { useNow } from '../../time/use-now.js';
import { causeOf, isLive } from './failure.js';
import { axisOf, type TaskAxis } from './task-axis.js';
import { TaskDetail } from './task-detail.js';
import { escaped, nameOf } from './task-name.js';
import { spanOf, type TaskSpan } from './task-span.js';
import classes from './tasks.module.css';

const TASKS_AT_A_TIME = 200;
const NONE = 'none';

export function Tasks({ workflow }: { workflow: Workflow }): ReactNode {
  const now = useNow();
  const query = useQueryString();
  const { tasks, startTime: start } = workflow;
  const openId = query.get('task') ?? causeOf(workflow)?.taskId;
  const [shown, setShown] = useState(TASKS_AT_A_TIME);
  const end = isLive(workflow) ? now : workflow.endTime;
  const axis = axisOf(
    tasks.map((task) => spanOf(task, start, end)),
    start,
    end,
  );
  const gaps =
    axis.hidden > 0 ? ` The axis leaves out ${formatDuration(axis.hidden)} in which no task was active.` : '';

  if (tasks.length === 0) {
    return (
      <Panel title="Tasks">
        <Empty icon={ListTodo} title="No task has been scheduled" />
      </Panel>
    );
  }
  return (
    <Panel title="Tasks" description={`Pale while a task is queued, solid while it works.${gaps}`} flush>
      <div className={classes.row} aria-hidden>
        <div className={classes.axis}>
          <span>0</span>
          <span>{formatDuration(axis.length / 2)}</span>
          <span>{formatDuration(axis.length)}</span>
        </div>
      </div>
      {tasks
        .filter((task, index) => index < shown || task.taskId === openId)
        .map((task) => {
          const span = spanOf(task, start, end);
          const isOpen = task.taskId === openId;
          const toggle = (): void => query.set({ task: isOpen ? NONE : task.taskId });
          return (
            <Fragment key={task.taskId}>
              <UnstyledButton className={classes.row} aria-expanded={isOpen} onClick={toggle}>
                <TaskLine task={task} span={span} axis={axis} />
              </UnstyledButton>
              {isOpen && <TaskDetail task={task} span={span} />}
            </Fragment>
          );
        })}
      {tasks.length > shown && (
        <Box className={classes.detail}>
          <Button variant="default" size="xs" onClick={() => setShown(shown + TASKS_AT_A_TIME)}>
            Show more of the {formatNumber(tasks.length)} tasks
          </Button>
        </Box>
      )}
    </Panel>
  );
}

function TaskLine({ task, span, axis }: { task: Task; span: TaskSpan; axis: TaskAxis }): ReactNode {
  const verdict = verdictOf(task.status);
  const share = (ms: number): string => `${(100 * Math.max(0, ms)) / axis.length}%`;
  const place = (from: number, to: number): { left: string; width: string } => ({
    left: share(axis.positionOf(from)),
    width: share(to - from),
  });
  return (
    <>
      <span>
        <Text span display="block" fw={500}>
          {escaped(task.referenceTaskName)}
        </Text>
        <Text span display="block" size="xs" c="dimmed">
          {nameOf(task) === task.referenceTaskName ? escaped(task.taskType) : nameOf(task)}
          {task.retryCount > 0 && ` · attempt ${task.retryCount + 1}`}
        </Text>
      </span>
      <span>
        <Status tone={verdict.tone} label={verdict.label.replace(/ with .*/, '')} />
      </span>
      <span className={classes.track} data-tone={verdict.tone}>
        <span className={classes.queued} style={place(span.queued, span.started)} />
        {task.status !== 'SCHEDULED' && <span className={classes.working} style={place(span.started, span.ended)} />}
      </span>
      <Text span c="dimmed" size="xs" ta="right">
        {formatDuration(span.ended - span.queued)}
      </Text>
    </>
  );
}
