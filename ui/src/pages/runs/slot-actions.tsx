/** What can be done about a row of the history: rerun a failed slot, backfill a skipped range, or cancel a waiting slot. */

import { Button, Checkbox, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { answer, api } from '../../api/client.js';
import { useIdempotencyHeader } from '../../api/idempotency.js';
import { useMay } from '../../api/permissions.js';
import type { ScheduledRun } from '../../api/types.js';
import { ActionDialog } from '../../components/action-dialog.js';
import { announce, announceFailure } from '../../components/announce.js';
import { Notice } from '../../components/notice.js';
import { explanationOf, outcomeOf } from '../../schedule-words/outcome.js';
import { countOf, formatTime } from '../../time/format.js';
import { shownZone } from '../../time/zones.js';
import { BackfillDialog } from '../schedule/backfill-dialog.js';

interface DialogProps {
  run: ScheduledRun;
  onClose(): void;
}

const DIALOGS = { Rerun: RerunDialog, Backfill: BackfillRangeDialog, Cancel: CancelDialog };

function actionFor(run: ScheduledRun): keyof typeof DIALOGS | undefined {
  const { outcome, skipReason, firstSlot, lastSlot, count = Number.POSITIVE_INFINITY, madeUp = 0 } = run;
  if (run.scheduleDeleted || outcome === 'completed' || outcome === 'running') return undefined;
  if (outcome === 'waiting') return skipReason && 'Cancel';
  if (skipReason === 'calendar' || count === 0) return undefined;
  if (firstSlot !== lastSlot) return madeUp < count ? 'Backfill' : undefined;
  return madeUp > 0 ? undefined : 'Rerun';
}

function slotInWords({ scheduledTime, zoneId }: ScheduledRun): string {
  return `${formatTime(scheduledTime, shownZone(zoneId))} (${shownZone(zoneId)})`;
}

export function SlotActionButton({ run, onClick }: { run: ScheduledRun; onClick(): void }): ReactNode {
  const action = actionFor(run);
  return (
    useMay('operate') &&
    action && (
      <Button variant="default" size="compact-xs" flex="none" onClick={onClick}>
        {action}
      </Button>
    )
  );
}

export function SlotActionDialog(props: DialogProps): ReactNode {
  const Dialog = DIALOGS[actionFor(props.run) ?? 'Rerun'];
  return <Dialog {...props} />;
}

function RerunDialog({ run, onClose }: DialogProps): ReactNode {
  const { scheduleName: name, scheduledTime, outcome } = run;
  const [withDependents, setWithDependents] = useState(false);
  const [force, setForce] = useState(false);
  const body = { scheduledTime, withDependents, force };
  const headers = useIdempotencyHeader(body);
  const rerun = useMutation({
    mutationFn: () =>
      answer(api.POST('/api/scheduler/schedules/{name}/rerun', { params: { path: { name } }, headers, body })),
    onSuccess: ({ dependents, ...started }) => {
      const following = dependents.length > 0 ? ` ${countOf(dependents.length, 'dependent slot')} will follow.` : '';
      const message = `Rerun of ${name}: ${outcomeOf(started).label.toLowerCase()}. ${explanationOf(started)}${following}`;
      if (started.outcome === 'not-started' || started.outcome === 'skipped') announceFailure({ message });
      else announce(message);
    },
  });
  return (
    <ActionDialog
      title={`Rerun ${name}?`}
      confirm="Rerun"
      action={rerun}
      disabled={outcome === 'unknown' && !force}
      onClose={onClose}
    >
      <Text>
        This starts a new run for the slot of {slotInWords(run)}. It gets the same <code>scheduledTime</code>, and the
        schedule's current workflow and input.
      </Text>
      <Checkbox
        label="If it succeeds, also run the slots that dependent schedules skipped"
        checked={withDependents}
        onChange={(event) => setWithDependents(event.target.checked)}
      />
      {outcome === 'unknown' && (
        <>
          <Notice tone="warn">The outcome of this slot is unknown, so it may already have done its work.</Notice>
          <Checkbox
            label="I have checked that it is safe to run again"
            checked={force}
            onChange={(event) => setForce(event.target.checked)}
          />
        </>
      )}
    </ActionDialog>
  );
}

function BackfillRangeDialog({ run, onClose }: DialogProps): ReactNode {
  const range = { from: run.firstSlot, to: run.lastSlot };
  return (
    <BackfillDialog
      schedule={{ name: run.scheduleName }}
      zone={shownZone(run.zoneId)}
      skipped={range}
      onClose={onClose}
    />
  );
}

function CancelDialog({ run, onClose }: DialogProps): ReactNode {
  const params = { path: { name: run.scheduleName, executionId: run.executionId } };
  const cancel = useMutation({
    mutationFn: () => answer(api.DELETE('/api/scheduler/schedules/{name}/waiting/{executionId}', { params })),
  });
  return (
    <ActionDialog
      title="Cancel this waiting slot?"
      confirm="Cancel the slot"
      destructive
      action={cancel}
      onClose={onClose}
    >
      <Text>
        The slot of {slotInWords(run)} of <b>{run.scheduleName}</b> will be recorded as skipped. You can rerun it later.
      </Text>
    </ActionDialog>
  );
}
