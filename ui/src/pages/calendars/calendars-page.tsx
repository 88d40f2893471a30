/** The shared calendars of dates on which schedules do not run. The one that is open is named in the address. */

import { Anchor, Button, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { CalendarOff, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'react-router';
import { answer, api } from '../../api/client.js';
import { serverNow } from '../../api/connection.js';
import { useCalendars } from '../../api/lookups.js';
import type { Calendar } from '../../api/types.js';
import { ActionDialog } from '../../components/action-dialog.js';
import { type Column, DataTable } from '../../components/data-table.js';
import { Empty } from '../../components/empty.js';
import { Loaded } from '../../components/loaded.js';
import { Page } from '../../components/page.js';
import { Panel } from '../../components/panel.js';
import { useQueryString } from '../../components/use-query-string.js';
import { countOf } from '../../time/format.js';
import { dateIn, VIEWER_ZONE } from '../../time/zones.js';
import { CalendarDialog } from './calendar-dialog.js';

function contentsOf({ dates, ranges }: Calendar): string {
  const parts = [
    dates.length > 0 && countOf(dates.length, 'date'),
    ranges.length > 0 && countOf(ranges.length, 'range'),
  ];
  return parts.filter(Boolean).join(' and ') || 'no dates';
}

function nextDateOf({ dates, ranges }: Calendar): string | undefined {
  const today = dateIn(serverNow(), VIEWER_ZONE);
  if (ranges.some(({ from, to }) => from <= today && today <= to)) return today;
  return [...dates, ...ranges.map(({ from }) => from)].sort().find((date) => date >= today);
}

function NameCell({ name, description }: Calendar): ReactNode {
  return (
    <>
      <Anchor component={Link} to={`?${new URLSearchParams({ name })}`} fw={550} c="var(--mantine-color-text)">
        {name}
      </Anchor>
      <Text size="xs" c="dimmed" lineClamp={2}>
        {description}
      </Text>
    </>
  );
}

export function CalendarsPage(): ReactNode {
  const calendars = useCalendars();
  const { get, set } = useQueryString();
  const [isCreating, setCreating] = useState(false);
  const [deleting, setDeleting] = useState<Calendar>();
  const open = calendars.data?.find(({ name }) => name === get('name'));
  const columns: Column<Calendar>[] = [
    { title: 'Calendar', cell: (calendar) => <NameCell {...calendar} /> },
    { title: 'Excludes', cell: contentsOf },
    { title: 'Next excluded date', cell: (calendar) => nextDateOf(calendar) ?? <Text c="dimmed">None to come</Text> },
    {
      title: 'Actions',
      kind: 'actions',
      cell: (calendar) => (
        <Button
          variant="default"
          size="xs"
          aria-label={`Delete ${calendar.name}`}
          onClick={() => setDeleting(calendar)}
        >
          Delete
        </Button>
      ),
    },
  ];
  const create = (
    <Button leftSection={<Plus size={15} />} onClick={() => setCreating(true)}>
      New calendar
    </Button>
  );
  return (
    <Page
      title="Calendars"
      description="Dates on which the schedules that name a calendar do not run."
      actions={calendars.data?.length ? create : undefined}
    >
      <Panel flush>
        <Loaded query={calendars}>
          {(rows) =>
            rows.length === 0 ? (
              <Empty icon={CalendarOff} title="No calendars yet" action={create}>
                List bank holidays or a change freeze once, and name the list in any schedule's policy.
              </Empty>
            ) : (
              <DataTable label="Calendars" columns={columns} rows={rows} keyOf={({ name }) => name} wide />
            )
          }
        </Loaded>
      </Panel>
      {isCreating && <CalendarDialog onClose={() => setCreating(false)} />}
      {open && <CalendarDialog key={open.name} calendar={open} onClose={() => set({ name: undefined })} />}
      {deleting && <DeleteDialog calendar={deleting} onClose={() => setDeleting(undefined)} />}
    </Page>
  );
}

function DeleteDialog({ calendar, onClose }: { calendar: Calendar; onClose(): void }): ReactNode {
  const { name } = calendar;
  const remove = useMutation({
    mutationFn: () => answer(api.DELETE('/api/scheduler/calendars/{name}', { params: { path: { name } } })),
  });
  return (
    <ActionDialog title={`Delete ${name}?`} confirm="Delete" destructive action={remove} onClose={onClose}>
      <Text>
        It holds {contentsOf(calendar)}. This cannot be undone. A calendar that a schedule names cannot be deleted.
      </Text>
    </ActionDialog>
  );
}
