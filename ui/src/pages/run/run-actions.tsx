/** Terminating a live run, and retrying or restarting one that did not complete. */

import { Button, Checkbox, Text, TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { CircleStop, RefreshCw, RotateCcw } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { answer, api } from '../../api/client.js';
import { Allowed } from '../../api/permissions.js';
import type { Workflow } from '../../api/types.js';
import { ActionDialog } from '../../components/action-dialog.js';
import { countOf } from '../../time/format.js';
import { canRetry, isLive } from './failure.js';
import { isOpen } from './task-span.js';

interface DialogProps {
  workflow: Workflow;
  onClose(): void;
}

export function RunActions({ workflow }: { workflow: Workflow }): ReactNode {
  const [dialog, setDialog] = useState<'terminate' | 'retry' | 'restart'>();
  const isUnsuccessful = !isLive(workflow) && workflow.status !== 'COMPLETED';
  const close = (): void => setDialog(undefined);
  return (
    <Allowed to="operate">
      {isLive(workflow) && (
        <Button variant="default" leftSection={<CircleStop size={15} />} onClick={() => setDialog('terminate')}>
          Terminate
        </Button>
      )}
      {isUnsuccessful && (
        <Button
          variant={canRetry(workflow) ? 'default' : 'filled'}
          leftSection={<RefreshCw size={15} />}
          onClick={() => setDialog('restart')}
        >
          Restart
        </Button>
      )}
      {isUnsuccessful && canRetry(workflow) && (
        <Button leftSection={<RotateCcw size={15} />} onClick={() => setDialog('retry')}>
          Retry
        </Button>
      )}
      {dialog === 'restart' && <RestartDialog workflow={workflow} onClose={close} />}
      {dialog === 'terminate' && <TerminateDialog workflow={workflow} onClose={close} />}
      {dialog === 'retry' && <RetryDialog workflow={workflow} onClose={close} />}
    </Allowed>
  );
}

function TerminateDialog({ workflow, onClose }: DialogProps): ReactNode {
  const [reason, setReason] = useState('');
  const params = { path: { workflowId: workflow.workflowId }, query: { reason: reason || undefined } };
  const terminate = useMutation({ mutationFn: () => answer(api.DELETE('/api/workflow/{workflowId}', { params })) });
  return (
    <ActionDialog title="Terminate this run?" confirm="Terminate" destructive action={terminate} onClose={onClose}>
      <Text>
        This run of <b>{workflow.workflowName}</b> ends now, with its{' '}
        {countOf(workflow.tasks.filter(isOpen).length, 'unfinished task')}, its sub-workflows and any parent that waits
        for it. What its tasks have done is not undone.
      </Text>
      <TextInput label="Reason" data-autofocus value={reason} onChange={(event) => setReason(event.target.value)} />
    </ActionDialog>
  );
}

function RetryDialog({ workflow, onClose }: DialogProps): ReactNode {
  const params = { path: { workflowId: workflow.workflowId } };
  const retry = useMutation({ mutationFn: () => answer(api.POST('/api/workflow/{workflowId}/retry', { params })) });
  return (
    <ActionDialog title="Retry this run?" confirm="Retry" action={retry} onClose={onClose}>
      <Text>
        The tasks of <b>{workflow.workflowName}</b> that failed or were cancelled get one more attempt, and the run goes
        on from there. Completed tasks do not run again.
      </Text>
    </ActionDialog>
  );
}

function RestartDialog({ workflow, onClose }: DialogProps): ReactNode {
  const [useLatestDefinitions, setUseLatestDefinitions] = useState(false);
  const params = { path: { workflowId: workflow.workflowId }, query: { useLatestDefinitions } };
  const restart = useMutation({ mutationFn: () => answer(api.POST('/api/workflow/{workflowId}/restart', { params })) });
  return (
    <ActionDialog title="Restart this run?" confirm="Restart" action={restart} onClose={onClose}>
      <Text>
        <b>{workflow.workflowName}</b> runs again from its first task, with the same input and id. Completed tasks run
        again too, and the tasks shown here are discarded.
      </Text>
      <Checkbox
        label="Use the latest version of the workflow definition"
        checked={useLatestDefinitions}
        onChange={(event) => setUseLatestDefinitions(event.target.checked)}
      />
    </ActionDialog>
  );
}
