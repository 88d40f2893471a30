/** Pauses, resumes or deletes the ticked schedules, after naming them. Those that are refused stay ticked. */

import { List, Text, TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { answer, api } from '../../api/client.js';
import { ActionDialog } from '../../components/action-dialog.js';
import { announce } from '../../components/announce.js';
import { countOf, formatNumber } from '../../time/format.js';
import type { Selection } from './selection.js';

export const MAX_BULK_SIZE = 1000;
const NAMED = 8;

const VERBS = {
  Pause: {
    done: 'Paused',
    effect: 'Nothing starts until they are resumed. Runs that have begun go on.',
    send: (body: string[], reason?: string) =>
      answer(api.PUT('/api/scheduler/bulk/pause', { body, params: { query: { reason } } })),
  },
  Resume: {
    done: 'Resumed',
    effect: 'Each goes on with its next slot. The slots of the pause do not run.',
    send: (body: string[]) => answer(api.PUT('/api/scheduler/bulk/resume', { body })),
  },
  Delete: {
    done: 'Deleted',
    effect: 'They never start again, and this cannot be undone. Their history and their runs stay.',
    send: (body: string[]) => answer(api.POST('/api/scheduler/bulk/delete', { body })),
  },
};
export type BulkVerb = keyof typeof VERBS;

async function applyInBulk(verb: BulkVerb, selection: Selection, note: string): Promise<void> {
  const names = [...selection.names];
  const refused: [name: string, reason: string][] = [];
  for (let start = 0; start < names.length; start += MAX_BULK_SIZE) {
    const reply = await VERBS[verb].send(names.slice(start, start + MAX_BULK_SIZE), note || undefined);
    refused.push(...Object.entries(reply.bulkErrorResults));
  }
  selection.replace(refused.map(([name]) => name));
  const done = names.length - refused.length;
  if (done > 0) announce(`${VERBS[verb].done} ${countOf(done, 'schedule')}`);
  if (refused.length > 0) {
    const reasons = refused.slice(0, NAMED).map(([name, reason]) => `${name}: ${reason}`);
    throw new Error(`${formatNumber(refused.length)} refused. ${reasons.join('; ')}`);
  }
}

export function BulkDialog({
  verb,
  selection,
  onClose,
}: {
  verb: BulkVerb;
  selection: Selection;
  onClose(): void;
}): ReactNode {
  const names = [...selection.names];
  const [reason, setReason] = useState('');
  const apply = useMutation({ mutationFn: () => applyInBulk(verb, selection, reason) });
  const question = `${verb} ${countOf(names.length, 'schedule')}`;
  return (
    <ActionDialog
      title={`${question}?`}
      confirm={question}
      destructive={verb === 'Delete'}
      action={apply}
      onClose={onClose}
    >
      <List size="sm" fw={500}>
        {names.slice(0, NAMED).map((name) => (
          <List.Item key={name}>{name}</List.Item>
        ))}
        {names.length > NAMED && <List.Item>and {formatNumber(names.length - NAMED)} more</List.Item>}
      </List>
      <Text>{VERBS[verb].effect}</Text>
      {verb === 'Pause' && (
        <TextInput
          label="Reason"
          data-autofocus
          maxLength={1000}
          value={reason}
          onChange={(event) => setReason(event.target.value)}
        />
      )}
    </ActionDialog>
  );
}
