/** Starting a pass. A real one is offered only after a dry run of its own has counted what would go. */

import { Button, Text, Tooltip } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { FlaskConical, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useNavigate } from 'react-router';
import { answer, api } from '../../api/client.js';
import type { PassReport, RetentionStatus } from '../../api/types.js';
import { ActionDialog } from '../../components/action-dialog.js';
import { announceFailure } from '../../components/announce.js';
import { Loaded } from '../../components/loaded.js';
import { Notice } from '../../components/notice.js';
import { countOf } from '../../time/format.js';
import { pathOfPass, usePass } from './pass-query.js';
import { PassOutcome } from './pass-report.js';

function startPass(dryRun: boolean): Promise<PassReport> {
  return answer(api.POST('/api/retention/runs', { params: { query: { dryRun } } }));
}

export function PassActions({ status }: { status: RetentionStatus }): ReactNode {
  const navigate = useNavigate();
  const [rehearsalId, setRehearsalId] = useState<string>();
  const dryRun = useMutation({ mutationFn: () => startPass(true), onError: announceFailure });
  const { enabled, archiveDirectory } = status.settings;
  return (
    <>
      <Tooltip label="The cleaner is off" disabled={enabled}>
        <Button
          variant="default"
          leftSection={<Trash2 size={15} />}
          disabled={!enabled}
          onClick={() => dryRun.isPending || dryRun.mutate(undefined, { onSuccess: ({ id }) => setRehearsalId(id) })}
        >
          Clean now
        </Button>
      </Tooltip>
      <Button
        leftSection={<FlaskConical size={15} />}
        loading={dryRun.isPending}
        onClick={() => dryRun.mutate(undefined, { onSuccess: ({ id }) => navigate(pathOfPass(id)) })}
      >
        Dry run
      </Button>
      {rehearsalId && (
        <CleanDialog rehearsalId={rehearsalId} archive={archiveDirectory} onClose={() => setRehearsalId(undefined)} />
      )}
    </>
  );
}

interface CleanDialogProps {
  rehearsalId: string;
  archive: string | undefined;
  onClose(): void;
}

function CleanDialog({ rehearsalId, archive, onClose }: CleanDialogProps): ReactNode {
  const navigate = useNavigate();
  const rehearsal = usePass(rehearsalId);
  const clean = useMutation({ mutationFn: () => startPass(false), onSuccess: ({ id }) => navigate(pathOfPass(id)) });
  const isCounted = rehearsal.data?.state === 'COMPLETED' || rehearsal.data?.state === 'PARTIAL';
  const count = isCounted ? (rehearsal.data?.wouldDelete ?? 0) : 0;
  return (
    <ActionDialog
      title="Delete expired workflows?"
      confirm={isCounted ? `Delete ${countOf(count, 'workflow')}` : 'Delete'}
      size="lg"
      destructive
      disabled={count === 0}
      action={clean}
      onClose={onClose}
    >
      <Text>A dry run counts first. Workflows that expire in the meantime go too.</Text>
      <Loaded query={rehearsal}>{(pass) => <PassOutcome pass={pass} />}</Loaded>
      {count > 0 && (
        <Notice tone={archive ? 'quiet' : 'warn'}>
          {archive
            ? `Each is written to ${archive} before it is deleted.`
            : 'No archive is set: this cannot be undone.'}
        </Notice>
      )}
    </ActionDialog>
  );
}
