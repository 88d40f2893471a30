/** Pauses, resumes or deletes the ticked schedules, after naming them. Those that are refused stay ticked. */

import { Checkbox, List, Stack, Text, TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { answer, api } from '../../api/client.js';
import { ActionDialog } from '../../components/action-dialog.js';
import { announce } from '../../components/announce.js';
import { Loaded } from '../../components/loaded.js';
import { countOf, formatNumber } from '../../time/format.js';
import type { Filters } from './overview-query.js';
import { ownPauses, type PauseGroup, rememberOwnPause, usePauses } from './pauses.js';
import type { Selection } from './selection.js';

export const MAX_BULK_SIZE = 1000;
const NAMED = 8;

export interface BulkDialogProps {
  selection: Selection;
  filters: Filters;
  onClose(): void;
}

type Send = (names: string[]) => Promise<{ bulkErrorResults: Record<string, string> }>;

async function applyInBulk(
  verb: string,
  selection: Selection,
  ...steps: [names: string[], send: Send][]
): Promise<void> {
  const refused: [name: string, reason: string][] = [];
  for (const [names, send] of steps) {
    for (let start = 0; start < names.length; start += MAX_BULK_SIZE) {
      refused.push(...Object.entries((await send(names.slice(start, start + MAX_BULK_SIZE))).bulkErrorResults));
    }
  }
  selection.replace(refused.map(([name]) => name));
  const done = steps.flatMap(([names]) => names).length - refused.length;
  if (done > 0) announce(`${verb} ${countOf(done, 'schedule')}`);
  if (refused.length > 0) {
    const reasons = refused.slice(0, NAMED).map(([name, reason]) => `${name}: ${reason}`);
    throw new Error(`${formatNumber(refused.length)} refused. ${reasons.join('; ')}`);
  }
}

function Names({ names }: { names: readonly string[] }): ReactNode {
  return (
    <List size="sm" fw={500}>
      {names.slice(0, NAMED).map((name) => (
        <List.Item key={name}>{name}</List.Item>
      ))}
      {names.length > NAMED && <List.Item>and {formatNumber(names.length - NAMED)} more</List.Item>}
    </List>
  );
}

function wordsFor(verb: string, names: readonly string[]): { title: string; confirm: string; disabled: boolean } {
  const question = `${verb} ${countOf(names.length, 'schedule')}`;
  return { title: `${question}?`, confirm: question, disabled: names.length === 0 };
}

interface PauseChoiceProps {
  label: string;
  description: string;
  groups: readonly PauseGroup[];
  chosen: string[];
  onChange(keys: string[]): void;
}

function PauseChoice({ groups, chosen, ...rest }: PauseChoiceProps): ReactNode {
  if (groups.length === 0) return null;
  return (
    <Checkbox.Group {...rest} value={chosen} inputWrapperOrder={['label', 'description', 'input']}>
      <Stack gap="xs" mt="xs" mah="16rem" style={{ overflowY: 'auto' }}>
        {groups.map(({ key, words, names }) => {
          const more = names.length > NAMED ? ` and ${formatNumber(names.length - NAMED)} more` : '';
          return <Checkbox key={key} value={key} label={words} description={names.slice(0, NAMED).join(', ') + more} />;
        })}
      </Stack>
    </Checkbox.Group>
  );
}

const namesIn = (groups: readonly PauseGroup[], keys: readonly string[]): string[] =>
  groups.filter(({ key }) => keys.includes(key)).flatMap(({ names }) => names);

export function BulkPauseDialog({ selection, filters, onClose }: BulkDialogProps): ReactNode {
  const pauses = usePauses(selection, filters);
  const [typed, setTyped] = useState('');
  const [chosen, setChosen] = useState<string[]>([]);
  const paused = new Set(pauses.data?.flatMap(({ names }) => names));
  const active = pauses.data ? [...selection.names].filter((name) => !paused.has(name)) : [];
  const replaced = namesIn(pauses.data ?? [], chosen);
  const reason = typed.trim() || undefined;
  const pause =
    (how: { keepOthers: true } | { replace: true }): Send =>
    (body) =>
      answer(api.PUT('/api/scheduler/bulk/pause', { body, params: { query: { reason, ...how } } }));
  const apply = useMutation({
    mutationFn: () => {
      rememberOwnPause(reason);
      return applyInBulk(
        'Paused',
        selection,
        [active, pause({ keepOthers: true })],
        [replaced, pause({ replace: true })],
      );
    },
  });
  return (
    <ActionDialog {...wordsFor('Pause', [...active, ...replaced])} action={apply} onClose={onClose}>
      <Names names={[...active, ...replaced]} />
      <Text>These start nothing until they are resumed. Runs that have begun go on.</Text>
      <TextInput
        label="Reason"
        data-autofocus
        maxLength={1000}
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
      <Loaded query={pauses}>
        {(groups) => (
          <PauseChoice
            label="Already paused"
            description="These keep their pause, and one that has an end still resumes then. Tick a pause to replace it with yours."
            groups={groups}
            chosen={chosen}
            onChange={setChosen}
          />
        )}
      </Loaded>
    </ActionDialog>
  );
}

export function BulkResumeDialog({ selection, filters, onClose }: BulkDialogProps): ReactNode {
  const pauses = usePauses(selection, filters);
  const [picked, setPicked] = useState<string[]>();
  const chosen = picked ?? ownPauses(pauses.data ?? []);
  const names = namesIn(pauses.data ?? [], chosen);
  // The server refuses a schedule that someone has paused for another reason since the dialog opened.
  const resume = ({ names, reason, byOwner }: PauseGroup): [string[], Send] => [
    names,
    (body) =>
      answer(api.PUT('/api/scheduler/bulk/resume', { body, params: { query: { reason, keepOthers: !byOwner } } })),
  ];
  const steps = (pauses.data ?? []).filter(({ key }) => chosen.includes(key)).map(resume);
  const apply = useMutation({ mutationFn: () => applyInBulk('Resumed', selection, ...steps) });
  return (
    <ActionDialog {...wordsFor('Resume', names)} action={apply} onClose={onClose}>
      <Text>Each goes on with its next slot. The slots of the pause do not run.</Text>
      <Loaded query={pauses}>
        {(groups) =>
          groups.length === 0 ? (
            <Text>None of the selected schedules is paused.</Text>
          ) : (
            <PauseChoice
              label="Pauses to end"
              description="A pause that someone else may have set stays, unless you tick it."
              groups={groups}
              chosen={chosen}
              onChange={setPicked}
            />
          )
        }
      </Loaded>
    </ActionDialog>
  );
}

export function BulkDeleteDialog({ selection, onClose }: BulkDialogProps): ReactNode {
  const names = [...selection.names];
  const remove: Send = (body) => answer(api.POST('/api/scheduler/bulk/delete', { body }));
  const apply = useMutation({ mutationFn: () => applyInBulk('Deleted', selection, [names, remove]) });
  return (
    <ActionDialog {...wordsFor('Delete', names)} destructive action={apply} onClose={onClose}>
      <Names names={names} />
      <Text>They never start again, and this cannot be undone. Their history and their runs stay.</Text>
    </ActionDialog>
  );
}
