/** A schedule's change log, newest first, from which any revision can be restored. */

import { Button, Group, Text } from '@mantine/core';
import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { History } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { answer, api } from '../../api/client.js';
import { isJsonObject } from '../../api/json.js';
import { Allowed } from '../../api/permissions.js';
import { SLOW } from '../../api/query-client.js';
import { basedOn, NO_REVISION } from '../../api/revisions.js';
import type { ChangeEntry, Schedule } from '../../api/types.js';
import { ActionDialog } from '../../components/action-dialog.js';
import { announce } from '../../components/announce.js';
import { Empty } from '../../components/empty.js';
import { Loaded } from '../../components/loaded.js';
import { CursorPager } from '../../components/pager.js';
import { Panel } from '../../components/panel.js';
import { Time } from '../../components/times.js';
import { useQueryString } from '../../components/use-query-string.js';
import classes from './changes.module.css';
import { DifferenceTable } from './difference-table.js';
import { differences, settingsOf } from './differences.js';
import { fetchChanges, fetchRevised } from './lookups.js';
import { ManagedWarning } from './managed.js';

const PAGE_SIZE = 20;

const ACTIONS: Partial<Record<ChangeEntry['action'], string>> = {
  create: 'Created',
  update: 'Edited',
  delete: 'Deleted',
  pause: 'Paused',
  resume: 'Resumed',
  tags: 'Tags changed',
  owner: 'Owner changed',
  rollback: 'Restored',
  run: 'Run by hand',
  rerun: 'Slot run again',
  backfill: 'Backfill started',
  'cancel-backfill': 'Backfill cancelled',
  'cancel-slot': 'Waiting slot cancelled',
};

/** A revision that can be restored, and what it held. */
interface Target {
  revision: number;
  content: unknown;
}

export function whoOf({ actor, address }: ChangeEntry): string {
  if (actor === 'downbeat' && !address) return 'automatically';
  return [actor && `by ${actor}`, address && `from ${address}`].filter(Boolean).join(' ');
}

export function ScheduleChanges({ name, zone }: { name: string; zone: string }): ReactNode {
  const after = useQueryString().get('after');
  const [target, setTarget] = useState<Target>();
  const query = useQuery({
    queryKey: ['changes', name, after],
    queryFn: () => fetchChanges(name, PAGE_SIZE, after),
    placeholderData: keepPreviousData,
    refetchInterval: SLOW,
  });
  const { results = [], next } = query.data ?? {};
  const revised = results.filter(({ revision }) => revision !== undefined);
  const current = after ? undefined : revised[0];
  // The log may begin later than the schedule, and then its first change still holds the revision before.
  const { revision: first = 1, before } = (!next && revised.at(-1)) || {};
  const restoreButton = (earlier: Target): ReactNode => (
    <Allowed to="admin">
      <Button
        variant="default"
        size="compact-sm"
        aria-label={`Restore revision ${earlier.revision}`}
        onClick={() => setTarget(earlier)}
      >
        Restore
      </Button>
    </Allowed>
  );
  return (
    <Panel title="Changes" description={`Times are in ${zone}.`} flush>
      <Loaded query={query}>
        {() =>
          results.length === 0 && (
            <Empty icon={History} title="No changes are recorded">
              Edits, pauses, manual runs and backfills appear here.
            </Empty>
          )
        }
      </Loaded>
      {results.map((entry) => (
        <article key={entry.id} className={classes.entry}>
          <Group justify="space-between" gap="xs">
            <Text>
              <b>{ACTIONS[entry.action] ?? entry.action}</b> {whoOf(entry)}{' '}
              <Text span c="dimmed">
                <Time at={entry.time} zone={zone} />
                {entry.revision !== undefined && ` · revision ${entry.revision}`}
              </Text>
            </Text>
            {entry.revision !== undefined &&
              entry.after !== undefined &&
              entry !== current &&
              restoreButton({ revision: entry.revision, content: entry.after })}
          </Group>
          {entry.action !== 'delete' && (
            <DifferenceTable differences={differences(entry.before, entry.after)} zone={zone} />
          )}
        </article>
      ))}
      {isJsonObject(before) && before.unreadable === undefined && (
        <Group justify="space-between" gap="xs" className={classes.entry}>
          <Text c="dimmed">Revision {first - 1} is older than the change log.</Text>
          {restoreButton({ revision: first - 1, content: before })}
        </Group>
      )}
      <CursorPager next={next} />
      {target && <RestoreDialog name={name} zone={zone} target={target} onClose={() => setTarget(undefined)} />}
    </Panel>
  );
}

function RestoreDialog(props: { name: string; zone: string; target: Target; onClose(): void }): ReactNode {
  const { name, zone, target, onClose } = props;
  const now = useQuery({
    queryKey: ['restoring', name],
    queryFn: () => fetchRevised(name),
    refetchInterval: false,
    gcTime: 0,
  });
  const restore = useMutation({
    mutationFn: () =>
      answer(
        api.POST('/api/scheduler/schedules/{name}/rollback', {
          params: {
            path: { name },
            query: { to: target.revision },
            header: basedOn(now.data?.revision ?? NO_REVISION),
          },
        }),
      ),
    onSuccess: () => announce(`Restored revision ${target.revision} of ${name}`),
  });
  const effect = (schedule: Schedule | undefined): ReactNode => {
    const changed = differences(schedule && settingsOf(schedule), settingsOf(target.content));
    if (changed.length === 0) return <Text>Its settings and tags are already those of this revision.</Text>;
    return (
      <>
        <ManagedWarning owner={schedule?.managedBy} />
        <Text>{schedule ? 'These settings change. A pause stays as it is.' : 'This creates the schedule again.'}</Text>
        <DifferenceTable differences={changed} zone={zone} />
      </>
    );
  };
  return (
    <ActionDialog
      title={`Restore revision ${target.revision}?`}
      confirm="Restore"
      size="42rem"
      action={restore}
      disabled={!now.data}
      onClose={onClose}
    >
      <Loaded query={now}>{({ value }) => effect(value)}</Loaded>
    </ActionDialog>
  );
}
