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
import { pathOfPass, stopPass, usePass } from './pass-query.js';
import { PassOutcome } from './pass-report.js';

function startPass(query: { dryRun: true } | { confirm: string }): Promise<PassReport> {
  return answer(api.POST('/api/retention/runs', { params: { query } }));
}

export function PassActions({ status }: { status: RetentionStatus }): ReactNode {
  const navigate = useNavigate();
  const [dryRunId, setDryRunId] = useState<string>();
  const dryRun = useMutation({ mutationFn: () => startPass({ dryRun: true }), onError: announceFailure });
  const { enabled, archiveDirectory, archiveUrl } = status.settings;
  return (
    <>
      <Tooltip label="The cleaner is off" disabled={enabled}>
        <Button
          variant="default"
          leftSection={<Trash2 size={15} />}
          disabled={!enabled}
          onClick={() => dryRun.isPending || dryRun.mutate(undefined, { onSuccess: ({ id }) => setDryRunId(id) })}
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
      {dryRunId && (
        <CleanDialog
          dryRunId={dryRunId}
          archive={archiveUrl ?? archiveDirectory}
          onClose={() => setDryRunId(undefined)}
        />
      )}
    </>
  );
}

interface CleanDialogProps {
  dryRunId: string;
  archive: string | undefined;
  onClose(): void;
}

function CleanDialog({ dryRunId, archive, onClose }: CleanDialogProps): ReactNode {
  const navigate = useNavigate();
  const dryRun = usePass(dryRunId);
  const clean = useMutation({
    mutationFn: () => startPass({ confirm: dryRunId }),
    onSuccess: ({ id }) => navigate(pathOfPass(id)),
  });
  const close = (): void => {
    if ((dryRun.data?.state ?? 'RUNNING') === 'RUNNING') stopPass(dryRunId).catch(announceFailure);
    onClose();
  };
  const isCounted = dryRun.data?.state === 'COMPLETED' || dryRun.data?.state === 'PARTIAL';
  const count = isCounted ? (dryRun.data?.wouldDelete ?? 0) : 0;
  return (
    <ActionDialog
      title="Delete expired workflows?"
      confirm={isCounted ? `Delete ${countOf(count, 'workflow')}` : 'Delete'}
      size="lg"
      destructive
      disabled={count === 0}
      action={clean}
      onClose={close}
    >
      <Text>A dry run counts first. No more than it shows is deleted.</Text>
      <Loaded query={dryRun}>{(pass) => <PassOutcome pass={pass} />}</Loaded>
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
