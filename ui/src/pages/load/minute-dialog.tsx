/** All the schedules that start in one minute, with an offer to spread them out with jitter. */

import { Button, Group, Pagination, Stack, Text } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { answer, api } from '../../api/client.js';
import { Allowed } from '../../api/permissions.js';
import type { ScheduleLoad } from '../../api/types.js';
import { ActionDialog } from '../../components/action-dialog.js';
import { announce } from '../../components/announce.js';
import { type Column, DataTable } from '../../components/data-table.js';
import { Dialog } from '../../components/dialog.js';
import { Loaded } from '../../components/loaded.js';
import { DurationField } from '../../components/number-field.js';
import { ScheduleLink } from '../../components/schedule-link.js';
import { countOf, formatNumber, formatSpan, formatTime, MINUTE } from '../../time/format.js';

const SHOWN = 50;
const FETCHED = 10_000;
const BULK_SIZE = 1000;
const LONGEST_MINUTES = 24 * 60;

const COLUMNS: Column<ScheduleLoad>[] = [
  { title: 'Schedule', cell: ({ name }) => <ScheduleLink name={name} /> },
  { title: 'Starts', cell: ({ starts }) => formatNumber(starts), kind: 'number' },
  { title: 'Jitter', cell: ({ jitterMaxMs }) => (jitterMaxMs > 0 ? formatSpan(jitterMaxMs) : 'None'), kind: 'number' },
];

async function fetchSchedules(minute: number): Promise<ScheduleLoad[]> {
  const all: ScheduleLoad[] = [];
  for (;;) {
    const query = { minute, start: all.length, size: FETCHED };
    const { results } = await answer(api.GET('/api/scheduler/load/schedules', { params: { query } }));
    all.push(...results);
    if (results.length < FETCHED) return all;
  }
}

export function MinuteDialog({ minute, onClose }: { minute: number; onClose(): void }): ReactNode {
  const [page, setPage] = useState(1);
  const [spreading, setSpreading] = useState<ScheduleLoad[]>();
  const query = useQuery({
    queryKey: ['minute', minute],
    queryFn: () => fetchSchedules(minute),
    refetchInterval: false,
  });
  if (spreading) return <SpreadDialog schedules={spreading} onClose={onClose} />;
  return (
    <Dialog title={`Schedules that start at ${formatTime(minute)}`} size="36rem" onClose={onClose}>
      <Loaded query={query}>
        {(schedules) => (
          <Stack gap="sm">
            <Group justify="space-between">
              <Text>{countOf(schedules.length, 'schedule')}</Text>
              <Allowed to="admin">
                <Button disabled={schedules.length === 0} onClick={() => setSpreading(schedules)}>
                  Spread with jitter
                </Button>
              </Allowed>
            </Group>
            <DataTable
              label="Schedules of this minute"
              columns={COLUMNS}
              rows={schedules.slice((page - 1) * SHOWN, page * SHOWN)}
              keyOf={({ name }) => name}
            />
            <Pagination
              size="sm"
              hideWithOnePage
              total={Math.ceil(schedules.length / SHOWN)}
              value={page}
              onChange={setPage}
              getControlProps={(control) => ({ 'aria-label': `Go to the ${control} page` })}
            />
          </Stack>
        )}
      </Loaded>
    </Dialog>
  );
}

function SpreadDialog({ schedules, onClose }: { schedules: readonly ScheduleLoad[]; onClose(): void }): ReactNode {
  const [minutes, setMinutes] = useState<number | ''>(10);
  const jitterMaxMs = Math.round(Number(minutes) * MINUTE);
  const names = schedules.filter((schedule) => schedule.jitterMaxMs < jitterMaxMs).map(({ name }) => name);
  const spread = useMutation({
    mutationFn: async () => {
      const refused: string[] = [];
      for (let start = 0; start < names.length; start += BULK_SIZE) {
        const body = names.slice(start, start + BULK_SIZE);
        const reply = await answer(api.PUT('/api/scheduler/bulk/jitter', { body, params: { query: { jitterMaxMs } } }));
        refused.push(...Object.values(reply.bulkErrorResults));
      }
      if (refused.length > 0)
        throw new Error(`${countOf(refused.length, 'schedule')} could not be changed. ${refused[0]}`);
      announce(`Gave jitter to ${countOf(names.length, 'schedule')}`);
    },
  });
  return (
    <ActionDialog
      title="Spread with jitter"
      confirm={`Change ${countOf(names.length, 'schedule')}`}
      action={spread}
      disabled={names.length === 0}
      onClose={onClose}
    >
      <Text>
        Each schedule gets its own fixed delay, for all of its slots. The delay is always shorter than the gap to the
        next slot. Schedules that already have this much jitter stay as they are.
      </Text>
      <DurationField
        label="Longest delay"
        unit="minute"
        max={LONGEST_MINUTES}
        data-autofocus
        value={minutes}
        onChange={setMinutes}
      />
      <Text c="dimmed">
        For a managed schedule, also set policy.jitterMaxMs in its file, or the next apply removes it.
      </Text>
    </ActionDialog>
  );
}
