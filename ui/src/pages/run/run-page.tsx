/** One run, from either engine or from the archive. */

import { Stack } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { answer, api } from '../../api/client.js';
import { LIVE, SLOW } from '../../api/query-client.js';
import type { Workflow } from '../../api/types.js';
import { Fact, Facts } from '../../components/facts.js';
import { JsonView } from '../../components/json-view.js';
import { Loaded } from '../../components/loaded.js';
import { Notice } from '../../components/notice.js';
import { Columns, Page } from '../../components/page.js';
import { Panel } from '../../components/panel.js';
import { RunLink } from '../../components/run-link.js';
import { ScheduleLink } from '../../components/schedule-link.js';
import { Status, verdictOf } from '../../components/status.js';
import { Time, ZonedTime } from '../../components/times.js';
import { paths, useNameInPath } from '../../shell/paths.js';
import { formatDuration } from '../../time/format.js';
import { VIEWER_ZONE } from '../../time/zones.js';
import { DeletedRun } from './deleted-run.js';
import { causeOf, isLive } from './failure.js';
import { RetentionPanel } from './retention-panel.js';
import { RunActions } from './run-actions.js';
import { fullNameOf } from './task-name.js';
import { Tasks } from './tasks.js';

export function RunPage(): ReactNode {
  const workflowId = useNameInPath();
  const run = useQuery({
    queryKey: ['run', workflowId],
    queryFn: () => answer(api.GET('/api/workflow/{workflowId}', { params: { path: { workflowId } } })),
    refetchInterval: ({ state }) => (state.data && !isLive(state.data) ? SLOW : LIVE),
  });
  const missing = (
    <DeletedRun workflowId={workflowId}>
      {(workflow, notice) => <Run workflow={workflow} archivedNotice={notice} />}
    </DeletedRun>
  );
  return (
    <Loaded query={run} missing={missing}>
      {(workflow) => <Run workflow={workflow} />}
    </Loaded>
  );
}

function Run({ workflow, archivedNotice }: { workflow: Workflow; archivedNotice?: ReactNode }): ReactNode {
  const verdict = verdictOf(workflow.status);
  const schedule = workflow.input?._startedByScheduler;
  const parent = typeof schedule === 'string' ? { label: schedule, to: paths.schedule(schedule) } : undefined;
  return (
    <Page
      title={workflow.workflowName}
      parent={parent}
      status={<Status {...verdict} />}
      description={`Run ${workflow.workflowId}`}
      actions={!archivedNotice && <RunActions workflow={workflow} />}
    >
      {archivedNotice}
      <WhyEnded workflow={workflow} />
      <Columns
        main={<Tasks workflow={workflow} />}
        side={
          <>
            <Summary workflow={workflow} />
            {!archivedNotice && <RetentionPanel workflow={workflow} />}
          </>
        }
      />
    </Page>
  );
}

function WhyEnded({ workflow }: { workflow: Workflow }): ReactNode {
  const { label, tone } = verdictOf(workflow.status);
  const task = causeOf(workflow);
  const reason = task?.reasonForIncompletion || workflow.reasonForIncompletion;
  if (isLive(workflow) || !(task || reason)) return null;
  return (
    <Notice tone={tone} title={task ? `${label} at task ${fullNameOf(task)}` : label}>
      {reason}
    </Notice>
  );
}

function Summary({ workflow }: { workflow: Workflow }): ReactNode {
  const { startTime, endTime, parentWorkflowId } = workflow;
  const hasEnded = !isLive(workflow) && endTime > 0;
  const { _scheduledTime: slot, _startedByScheduler: schedule } = workflow.input ?? {};
  return (
    <Panel title="Run" description={`Times are in ${VIEWER_ZONE}.`}>
      <Stack gap="sm">
        <Facts>
          <Fact label="Schedule">{typeof schedule === 'string' && <ScheduleLink name={schedule} />}</Fact>
          <Fact label="Version">{workflow.workflowVersion}</Fact>
          <Fact label="Slot">{typeof slot === 'number' && Math.abs(slot) < 8e15 && <ZonedTime at={slot} />}</Fact>
          <Fact label="Started">
            <Time at={startTime} />
          </Fact>
          <Fact label="Ended">{hasEnded && <Time at={endTime} />}</Fact>
          <Fact label="Took">{hasEnded && formatDuration(endTime - startTime)}</Fact>
          <Fact label="Correlation id">{workflow.correlationId}</Fact>
          <Fact label="Parent">{parentWorkflowId && <RunLink id={parentWorkflowId} short />}</Fact>
        </Facts>
        <JsonView label="Input" value={workflow.input} />
        <JsonView label="Output" value={workflow.output} />
      </Stack>
    </Panel>
  );
}
