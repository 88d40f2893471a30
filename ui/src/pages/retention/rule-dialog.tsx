/** Adding or changing one rule. */

import { Checkbox, Group, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { ApiError, type Problem, problemAt } from '../../api/api-error.js';
import type { RetentionRule } from '../../api/types.js';
import { ActionDialog } from '../../components/action-dialog.js';
import { DurationField, NumberField } from '../../components/number-field.js';
import { numberIn } from '../../components/number-in.js';
import { inWords } from '../../components/status.js';
import { countOf } from '../../time/format.js';

const STATUSES: NonNullable<RetentionRule['statuses']> = ['COMPLETED', 'FAILED', 'TERMINATED', 'TIMED_OUT'];

interface RuleDialogProps {
  rules: RetentionRule[];
  /** One past the last adds a rule. */
  index: number;
  /** The retention of what no rule matches. */
  days: number;
  propose(rules: RetentionRule[]): Promise<void>;
  onClose(): void;
}

/** The server refuses the same, in the API's words. */
function omissionsIn({ workflow, statuses, days, keepLatest }: RetentionRule, index: number): Problem[] {
  const omissions = {
    workflow: workflow === '' && 'Enter a workflow name, or * for all.',
    statuses: statuses?.length === 0 && 'Choose at least one status.',
    days:
      days === undefined && keepLatest === undefined && 'Enter the days to keep, or how many of the latest to keep.',
  };
  return Object.entries(omissions).flatMap(([name, message]) => (message ? { path: `${index}.${name}`, message } : []));
}

export function RuleDialog({ rules, index, days, propose, onClose }: RuleDialogProps): ReactNode {
  const rule = rules[index];
  const form = useForm({
    initialValues: {
      workflow: rule?.workflow ?? '',
      statuses: rule?.statuses ?? STATUSES,
      days: rule?.days ?? '',
      keepLatest: rule?.keepLatest ?? '',
    },
  });
  const { workflow, statuses } = form.values;
  const changed: RetentionRule = {
    workflow: workflow === rule?.workflow ? workflow : workflow.trim(),
    statuses: STATUSES.every((status) => statuses.includes(status)) ? undefined : statuses,
    days: numberIn(form.values.days),
    keepLatest: numberIn(form.values.keepLatest),
  };
  const save = useMutation({
    mutationFn: async () => {
      const omissions = omissionsIn(changed, index);
      if (omissions.length > 0) throw new ApiError(400, 'The rule is incomplete.', omissions);
      await propose(rules.toSpliced(index, 1, changed));
    },
  });
  const field = (name: string) => ({ ...form.getInputProps(name), error: problemAt(save.error, `${index}.${name}`) });
  return (
    <ActionDialog
      title={rule ? `Rule ${index + 1}` : 'New rule'}
      confirm="Save"
      action={save}
      fields={Object.keys(changed).map((name) => `${index}.${name}`)}
      hasChanges={form.isDirty()}
      onClose={onClose}
    >
      <TextInput
        label="Workflows"
        description="A name, or a pattern such as billing_* or {sync,import}_?"
        data-autofocus
        {...field('workflow')}
      />
      <Checkbox.Group label="Statuses" {...field('statuses')}>
        <Group gap="sm" mt={4}>
          {STATUSES.map((status) => (
            <Checkbox key={status} size="xs" value={status} label={inWords(status)} />
          ))}
        </Group>
      </Checkbox.Group>
      <DurationField
        unit="day"
        max={36_500}
        label="Days to keep"
        placeholder={String(days)}
        description="Counted from the workflow's end. You can also type 12 hours or 7 years."
        {...field('days')}
      />
      <NumberField
        label="Always keep the latest"
        description="This many of each workflow name stay at any age."
        max={5000}
        meaning={(count) => `The latest ${countOf(count, 'run')} of each workflow name`}
        {...field('keepLatest')}
      />
    </ActionDialog>
  );
}
