/** Running a schedule now, and deleting it. Each says first what it will affect. */

import { Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { answer, api } from '../../api/client.js';
import { useIdempotencyHeader } from '../../api/idempotency.js';
import { useDialogRevision } from '../../api/revisions.js';
import type { Schedule } from '../../api/types.js';
import { ActionDialog } from '../../components/action-dialog.js';
import { announce, announceFailure } from '../../components/announce.js';
import { Notice } from '../../components/notice.js';
import { OVERLAP_WORDS } from '../../schedule-words/state.js';
import { paths } from '../../shell/paths.js';
import { formatTime } from '../../time/format.js';
import { DependentLinks, useDependents } from './dependents.js';

export interface ScheduleDialogProps {
  schedule: Schedule;
  revision: number;
  zone: string;
  onClose(): void;
}

export function RunNowDialog({ schedule, onClose }: ScheduleDialogProps): ReactNode {
  const { name, startWorkflowRequest, paused, policy } = schedule;
  const headers = useIdempotencyHeader(name);
  const run = useMutation({
    mutationFn: () => answer(api.POST('/api/scheduler/schedules/{name}/run', { params: { path: { name } }, headers })),
    onSuccess: ({ state, reason, detail }) => {
      if (state === 'FAILED') announceFailure({ message: `${name} failed to start: ${reason}` });
      else if (state === 'SKIPPED') announceFailure({ message: `The run was skipped: ${detail ?? reason}` });
      else announce(state === 'EXECUTED' ? `Started ${startWorkflowRequest.name}` : 'The run is waiting to start');
    },
  });
  return (
    <ActionDialog title={`Run ${name} now?`} confirm="Run now" action={run} onClose={onClose}>
      <Text>
        This starts <b>{startWorkflowRequest.name}</b> once with the schedule's input
        {paused && ', although it is paused'}. Its slots stay as they are.
      </Text>
      {policy?.overlap && policy.overlap !== 'allow' && (
        <Text>If an earlier run is still going: {OVERLAP_WORDS[policy.overlap].toLowerCase()}.</Text>
      )}
    </ActionDialog>
  );
}

export function DeleteDialog({ schedule, revision, zone, onClose }: ScheduleDialogProps): ReactNode {
  const { name, startWorkflowRequest, nextRunTime, paused } = schedule;
  const navigate = useNavigate();
  const dependents = useDependents(name);
  const { header, onError } = useDialogRevision(revision);
  const remove = useMutation({
    mutationFn: () => answer(api.DELETE('/api/scheduler/schedules/{name}', { params: { path: { name }, header } })),
    onError,
    meta: { leavesPage: true },
    onSuccess: () => {
      announce(`Deleted ${name}`);
      void navigate(paths.schedules, { replace: true });
    },
  });
  return (
    <ActionDialog
      title={`Delete ${name}?`}
      confirm="Delete"
      destructive
      disabled={dependents !== undefined}
      action={remove}
      onClose={onClose}
    >
      {dependents && (
        <Notice tone="warn" title="Other schedules wait for this one">
          Remove that dependency from each of them, or delete them, first.
          <DependentLinks {...dependents} />
        </Notice>
      )}
      <Text>
        It will never start <b>{startWorkflowRequest.name}</b> again
        {nextRunTime && !paused ? `, as it would next on ${formatTime(nextRunTime, zone)} (${zone})` : ''}. Its history
        and its runs stay. This cannot be undone.
      </Text>
    </ActionDialog>
  );
}
