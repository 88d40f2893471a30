/** Pauses a schedule with a reason, for good or until a time. */

import { Button, Group, Text, TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { problemAt } from '../../api/api-error.js';
import { answer, api } from '../../api/client.js';
import { serverNow } from '../../api/connection.js';
import { useDialogRevision } from '../../api/revisions.js';
import { ActionDialog } from '../../components/action-dialog.js';
import { InstantField } from '../../components/instant-field.js';
import { DAY, HOUR, MINUTE } from '../../time/format.js';
import type { ScheduleDialogProps } from './confirmations.js';

const SPANS = { '1 hour': HOUR, '1 day': DAY, '1 week': 7 * DAY };

export function PauseDialog({ schedule, revision, zone, onClose }: ScheduleDialogProps): ReactNode {
  const { name, pausedUntil, pausedReason } = schedule;
  const [reason, setReason] = useState(pausedReason ?? '');
  const [until, setUntil] = useState(pausedUntil);
  // Only a pause that the dialog showed is replaced, so that an emptied field is cleared.
  const [replace] = useState(schedule.paused);
  const query = { reason: reason.trim() || undefined, until, replace };
  const { header, onError } = useDialogRevision(revision);
  const pause = useMutation({
    mutationFn: () =>
      answer(api.PUT('/api/scheduler/schedules/{name}/pause', { params: { path: { name }, query, header } })),
    onError,
  });
  return (
    <ActionDialog title={`Pause ${name}`} confirm="Pause" action={pause} fields={['reason', 'until']} onClose={onClose}>
      <Text>Slots that fall in the pause are recorded, and do not run afterwards. Runs that have begun go on.</Text>
      <TextInput
        label="Reason"
        placeholder="For whoever finds it paused"
        data-autofocus
        maxLength={1000}
        value={reason}
        error={problemAt(pause.error, 'reason')}
        onChange={(event) => setReason(event.target.value)}
      />
      <InstantField
        label="Resume by itself at"
        description={`In ${zone}. Left empty, it stays paused until someone resumes it.`}
        zone={zone}
        value={until}
        error={problemAt(pause.error, 'until')}
        onChange={setUntil}
      />
      <Group gap={6}>
        {Object.entries(SPANS).map(([label, span]) => (
          <Button
            key={label}
            variant="default"
            size="compact-xs"
            onClick={() => setUntil(Math.ceil((serverNow() + span) / MINUTE) * MINUTE)}
          >
            In {label}
          </Button>
        ))}
      </Group>
    </ActionDialog>
  );
}
