/** Placing, changing and releasing holds. A new hold always gets a name of its own, so it never replaces another. */

import { SimpleGrid, Text, Textarea, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { notifications } from '@mantine/notifications';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { ApiError, hasStatus, problemAt } from '../../api/api-error.js';
import { answer, api } from '../../api/client.js';
import type { components } from '../../api/schema.js';
import { ActionDialog } from '../../components/action-dialog.js';
import { InstantField } from '../../components/instant-field.js';
import { VIEWER_ZONE } from '../../time/zones.js';
import { mergeDrafts } from '../changes/merge.js';
import { idsIn } from './ids-in.js';

export type LegalHold = components['schemas']['LegalHold'];

interface HoldDialogProps {
  /** The hold to change. */
  hold?: LegalHold;
  /** Holds just this run, and asks for no conditions. */
  workflowId?: string;
  onClose(): void;
}

const newName = (): string => `hold-${Math.random().toString(36).slice(2, 10)}`;

type Draft = Record<'name' | 'reason' | 'workflowIds' | 'correlationId' | 'workflow' | 'schedule', string> & {
  from: number | undefined;
  to: number | undefined;
};

function draftOf(hold: Partial<LegalHold> = {}): Draft {
  const { name = '', reason = '', workflowIds = [], correlationId = '', workflow = '', schedule = '', from, to } = hold;
  return { name, reason, workflowIds: workflowIds.join('\n'), correlationId, workflow, schedule, from, to };
}

/** The ids are merged one by one, so that those that both sides added are held. */
function mergeHolds(base: Draft, typed: Draft, saved: Draft): Draft {
  const listed = (draft: Draft) => ({ ...draft, workflowIds: idsIn(draft.workflowIds) ?? [] });
  const both = mergeDrafts(listed(base), listed(typed), listed(saved));
  return { ...both, workflowIds: both.workflowIds.join('\n') };
}

function fetchHold(name: string): Promise<LegalHold | undefined> {
  return answer(api.GET('/api/retention/legal-holds/{name}', { params: { path: { name } } })).catch(
    (error: unknown) => {
      if (!hasStatus(error, 404)) throw error;
      return undefined;
    },
  );
}

export function HoldDialog({ hold, workflowId, onClose }: HoldDialogProps): ReactNode {
  const [suggestedName] = useState(newName);
  const [seen, setSeen] = useState(hold);
  const form = useForm({ initialValues: draftOf(workflowId ? { workflowIds: [workflowId] } : hold) });
  const { values } = form;
  const typed = (key: 'name' | 'reason' | 'correlationId' | 'workflow' | 'schedule'): string | undefined =>
    (form.isDirty(key) ? values[key].trim() : values[key]) || undefined;
  // Holds have no revision, so the stored one is compared just before it is replaced.
  const checkUnchanged = async (base: LegalHold): Promise<void> => {
    const current = await fetchHold(base.name);
    if (JSON.stringify(current) === JSON.stringify(base)) return;
    setSeen(current);
    if (!current) throw new Error('This hold has been released elsewhere meanwhile. Saving again places it again.');
    form.setInitialValues(draftOf(current));
    form.setValues(mergeHolds(draftOf(base), values, draftOf(current)));
    throw new Error(
      'This hold has been changed elsewhere meanwhile. The form now has those changes and yours. Check it, and save again.',
    );
  };
  const save = useMutation({
    mutationFn: async () => {
      const texts = { correlationId: typed('correlationId'), workflow: typed('workflow'), schedule: typed('schedule') };
      const conditions = { ...texts, workflowIds: idsIn(values.workflowIds), from: values.from, to: values.to };
      if (Object.values(conditions).every((value) => value === undefined)) {
        throw new ApiError(400, 'Fill in at least one condition. To hold everything, enter * under Workflows.');
      }
      if (seen) await checkUnchanged(seen);
      const params = { path: { name: typed('name') ?? suggestedName }, header: seen ? {} : { 'if-none-match': '*' } };
      const body = { reason: typed('reason') ?? '', ...conditions };
      const { warnings } = await answer(api.PUT('/api/retention/legal-holds/{name}', { params, body }));
      for (const message of warnings)
        notifications.show({ id: message, message, color: 'var(--warn)', autoClose: false });
    },
  });
  const field = (key: keyof typeof values) => ({ ...form.getInputProps(key), error: problemAt(save.error, key) });
  return (
    <ActionDialog
      title={hold ? `Hold ${hold.name}` : workflowId ? 'Hold this run' : 'Place a hold'}
      confirm={hold ? 'Save' : 'Hold'}
      action={save}
      size={workflowId ? undefined : 'lg'}
      fields={Object.keys(values)}
      hasChanges={form.isDirty()}
      onClose={onClose}
    >
      <TextInput label="Reason" data-autofocus {...field('reason')} />
      {!hold && (
        <TextInput
          label="Name"
          description="Optional: a case number, for example."
          placeholder={suggestedName}
          {...field('name')}
        />
      )}
      {workflowId ? (
        <Text c="dimmed">The run and its whole family stay until every hold on them is released.</Text>
      ) : (
        <>
          <Text c="dimmed">
            It keeps every run that matches all the conditions that you fill in, including future runs.
          </Text>
          <Textarea
            label="Workflow ids"
            description="One on each line."
            rows={2}
            resize="vertical"
            {...field('workflowIds')}
          />
          <TextInput label="Correlation id" {...field('correlationId')} />
          <SimpleGrid cols={{ base: 1, xs: 2 }} spacing="sm">
            <TextInput label="Workflows" description="A name, or a pattern such as billing_*" {...field('workflow')} />
            <TextInput label="Schedule" description="The schedule that started the run" {...field('schedule')} />
            <InstantField label="Ran at or after" description={VIEWER_ZONE} zone={VIEWER_ZONE} {...field('from')} />
            <InstantField label="Ran at or before" description={VIEWER_ZONE} zone={VIEWER_ZONE} {...field('to')} />
          </SimpleGrid>
        </>
      )}
    </ActionDialog>
  );
}

export type Releasable = { reason: string } & ({ name: string } | { workflowId: string });

export function ReleaseDialog({ hold, onClose }: { hold: Releasable; onClose(): void }): ReactNode {
  const release = useMutation({
    mutationFn: () =>
      'name' in hold
        ? answer(api.DELETE('/api/retention/legal-holds/{name}', { params: { path: { name: hold.name } } }))
        : answer(
            api.DELETE('/api/retention/holds/{workflowId}', { params: { path: { workflowId: hold.workflowId } } }),
          ),
  });
  return (
    <ActionDialog title="Release this hold?" confirm="Release" destructive action={release} onClose={onClose}>
      <Text>
        {'name' in hold ? `The runs that the hold ${hold.name} keeps` : `The run ${hold.workflowId} and its family`} are
        deleted in the next pass, if they have expired and have no other hold.
      </Text>
      {hold.reason && <Text c="dimmed">Held for: {hold.reason}</Text>}
    </ActionDialog>
  );
}
