/** The shared calendars of dates on which schedules do not run. The one that is open is named in the address. */

import { Anchor, Button, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { CalendarOff, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'react-router';
import { listDays } from '../../../../src/common/calendar-days.js';
import { answer, api } from '../../api/client.js';
import { serverNow } from '../../api/connection.js';
import { useCalendars } from '../../api/lookups.js';
import { Allowed } from '../../api/permissions.js';
import { NO_REVISION, useDialogRevision } from '../../api/revisions.js';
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
import { CalendarDialog, WEEKDAY_NAMES } from './calendar-dialog.js';

function contentsOf({ weekdays = [], dates, ranges }: Calendar): string {
  const parts = [
    ...weekdays.map((weekday) => `${WEEKDAY_NAMES[weekday]}s`),
    dates.length > 0 && countOf(dates.length, 'date'),
    ranges.length > 0 && countOf(ranges.length, 'range'),
  ];
  return new Intl.ListFormat('en-GB').format(parts.filter((part) => part !== false)) || 'no dates';
}

function nextDateOf(calendar: Calendar): string | undefined {
  const today = dateIn(serverNow(), VIEWER_ZONE);
  const coming = listDays(calendar).filter(({ to }) => to >= today);
  return coming.map(({ from, name = '' }) => `${[from, today].sort()[1]} ${name}`.trim()).sort()[0];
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

/** It stays open when it is deleted elsewhere, so that what was typed is not lost. */
function useOpenCalendar(calendars: readonly Calendar[] | undefined, name: string | undefined): Calendar | undefined {
  const [kept, setKept] = useState<Calendar>();
  const open = calendars?.find((calendar) => calendar.name === name) ?? (kept?.name === name ? kept : undefined);
  if (open !== kept) setKept(open);
  return open;
}

export function CalendarsPage(): ReactNode {
  const calendars = useCalendars();
  const { get, set } = useQueryString();
  const [isCreating, setCreating] = useState(false);
  const [nameToDelete, setNameToDelete] = useState<string>();
  const deleting = useOpenCalendar(calendars.data, nameToDelete);
  const open = useOpenCalendar(calendars.data, get('name'));
  const columns: Column<Calendar>[] = [
    { title: 'Calendar', cell: (calendar) => <NameCell {...calendar} /> },
    { title: 'Excludes', cell: contentsOf },
    { title: 'Next excluded date', cell: (calendar) => nextDateOf(calendar) ?? <Text c="dimmed">None to come</Text> },
    {
      title: 'Actions',
      kind: 'actions',
      cell: (calendar) => (
        <Allowed to="admin">
          <Button
            variant="default"
            size="xs"
            aria-label={`Delete ${calendar.name}`}
            onClick={() => setNameToDelete(calendar.name)}
          >
            Delete
          </Button>
        </Allowed>
      ),
    },
  ];
  const create = (
    <Allowed to="admin">
      <Button leftSection={<Plus size={15} />} onClick={() => setCreating(true)}>
        New calendar
      </Button>
    </Allowed>
  );
  return (
    <Page
      title="Calendars"
      description="Holidays and weekdays on which the schedules that use a calendar do not run."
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
      {deleting && <DeleteDialog calendar={deleting} onClose={() => setNameToDelete(undefined)} />}
    </Page>
  );
}

function DeleteDialog({ calendar, onClose }: { calendar: Calendar; onClose(): void }): ReactNode {
  const { name, revision = NO_REVISION } = calendar;
  const { header, onError } = useDialogRevision(revision);
  const remove = useMutation({
    mutationFn: () => answer(api.DELETE('/api/scheduler/calendars/{name}', { params: { path: { name }, header } })),
    onError,
  });
  return (
    <ActionDialog title={`Delete ${name}?`} confirm="Delete" destructive action={remove} onClose={onClose}>
      <Text>
        It holds {contentsOf(calendar)}. This cannot be undone. A calendar that a schedule names cannot be deleted.
      </Text>
    </ActionDialog>
  );
}
