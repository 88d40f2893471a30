/** Alerts as rows: what happened, how often, and whether each channel was told. */

import { Button, Group, Stack, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { answer, api } from '../../api/client.js';
import { Allowed } from '../../api/permissions.js';
import type { Alert } from '../../api/types.js';
import { ActionDialog } from '../../components/action-dialog.js';
import { type Column, DataTable } from '../../components/data-table.js';
import { RunLink } from '../../components/run-link.js';
import { ScheduleLink } from '../../components/schedule-link.js';
import { Status, type Verdict } from '../../components/status.js';
import { Ago } from '../../components/times.js';
import { countOf } from '../../time/format.js';

export const ALERT_WORDS: Record<Alert['type'], Verdict> = {
  'run-failed': { label: 'Run failed', tone: 'bad' },
  'deadline-missed': { label: 'Deadline missed', tone: 'bad' },
  'schedule-blocked': { label: 'Blocked', tone: 'bad' },
  'start-failed': { label: 'Start failed', tone: 'bad' },
  'slots-missed': { label: 'Slots missed', tone: 'warn' },
  'schedule-paused': { label: 'Paused itself', tone: 'bad' },
  'cleanup-failed': { label: 'Cleaner failed', tone: 'warn' },
  'clock-stepped': { label: 'Clock jumped', tone: 'warn' },
  recovered: { label: 'Recovered', tone: 'good' },
};

export const isAlertType = (text: string | undefined): text is Alert['type'] => Object.hasOwn(ALERT_WORDS, text ?? '');

const CLOSED_BY = {
  success: 'Recovered',
  request: 'Closed by a user',
  'schedule-deleted': 'Schedule deleted',
  time: 'Closed',
};

const DELIVERY_TONES = { delivered: 'good', pending: 'warn', failed: 'bad' } as const;

function Cause({ alert: { scheduleName, workflowId, message } }: { alert: Alert }): ReactNode {
  return (
    <Stack gap={2}>
      <Group gap="xs">
        {scheduleName && <ScheduleLink name={scheduleName} fw={550} />}
        {workflowId && <RunLink id={workflowId} short />}
      </Group>
      <Text>{message}</Text>
    </Stack>
  );
}

function When({
  alert: { type, occurrences, firstTime, lastTime, closedTime, closedBy },
}: {
  alert: Alert;
}): ReactNode {
  return (
    <>
      <Ago at={lastTime} />
      {occurrences > 1 && (
        <Text size="xs" c="dimmed">
          {countOf(occurrences, 'time')}, first <Ago at={firstTime} />
        </Text>
      )}
      {closedTime && closedBy && type !== 'recovered' && (
        <Text size="xs" c="dimmed">
          {CLOSED_BY[closedBy]} <Ago at={closedTime} />
        </Text>
      )}
    </>
  );
}

function Deliveries({ alert: { deliveries } }: { alert: Alert }): ReactNode {
  if (deliveries.length === 0) return <Text c="dimmed">Sent to no channel</Text>;
  return deliveries.map(({ channel, state, attempts, error }) => (
    <div key={channel}>
      <Status label={`${channel}: ${state}`} tone={DELIVERY_TONES[state]} />
      {error && (
        <Text size="xs" c="dimmed">
          {error}, {countOf(attempts, 'attempt')}
        </Text>
      )}
    </div>
  ));
}

function CloseDialog({ alert: { id, message }, onClose }: { alert: Alert; onClose(): void }): ReactNode {
  const close = useMutation({
    mutationFn: () => answer(api.POST('/api/alerts/{id}/close', { params: { path: { id } } })),
  });
  return (
    <ActionDialog title="Close this alert?" confirm="Close alert" action={close} onClose={onClose}>
      <Text>{message}</Text>
      <Text c="dimmed">Its PagerDuty incident is resolved too. If the problem occurs again, a new alert opens.</Text>
    </ActionDialog>
  );
}

export function AlertTable({ alerts }: { alerts: readonly Alert[] }): ReactNode {
  const [closing, setClosing] = useState<Alert>();
  const columns: Column<Alert>[] = [
    { title: 'Type', width: '9.5rem', cell: ({ type }) => <Status {...ALERT_WORDS[type]} /> },
    { title: 'What happened', cell: (alert) => <Cause alert={alert} /> },
    { title: 'Last seen', width: '12rem', cell: (alert) => <When alert={alert} /> },
    { title: 'Delivery', width: '12rem', cell: (alert) => <Deliveries alert={alert} /> },
    {
      title: 'Actions',
      kind: 'actions',
      cell: (alert) =>
        alert.state === 'open' && (
          <Allowed to="operate">
            <Button variant="default" size="compact-sm" onClick={() => setClosing(alert)}>
              Close
            </Button>
          </Allowed>
        ),
    },
  ];
  return (
    <>
      <DataTable label="Alerts" columns={columns} rows={alerts} keyOf={({ id }) => id} wide />
      {closing && <CloseDialog alert={closing} onClose={() => setClosing(undefined)} />}
    </>
  );
}
