/** Adding, changing and removing one rule. */

import { Checkbox, Code, Group, Text, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { problemAt } from '../../api/api-error.js';
import type { RetentionRule } from '../../api/types.js';
import { ActionDialog } from '../../components/action-dialog.js';
import { DurationField, NumberField } from '../../components/number-field.js';
import { numberIn } from '../../components/number-in.js';
import { inWords } from '../../components/status.js';
import { countOf } from '../../time/format.js';
import { saveRules } from './save-rules.js';

const STATUSES: NonNullable<RetentionRule['statuses']> = ['COMPLETED', 'FAILED', 'TERMINATED', 'TIMED_OUT'];

interface RuleDialogProps {
  rules: RetentionRule[];
  /** One past the last adds a rule. */
  index: number;
  /** The retention of what no rule matches. */
  days: number;
  onClose(): void;
}

export function RuleDialog({ rules, index, days, onClose }: RuleDialogProps): ReactNode {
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
    workflow,
    statuses: STATUSES.every((status) => statuses.includes(status)) ? undefined : statuses,
    days: numberIn(form.values.days),
    keepLatest: numberIn(form.values.keepLatest),
  };
  const save = useMutation({ mutationFn: () => saveRules(rules, rules.toSpliced(index, 1, changed)) });
  const field = (name: string) => ({
    ...form.getInputProps(name),
    error: problemAt(save.error, `${index}.${name}`),
  });
  return (
    <ActionDialog
      title={rule ? `Rule ${index + 1}` : 'New rule'}
      confirm="Save"
      action={save}
      fields={Object.keys(changed).map((name) => `${index}.${name}`)}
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

export function RemoveRuleDialog({ rules, index, days, onClose }: RuleDialogProps): ReactNode {
  const remove = useMutation({ mutationFn: () => saveRules(rules, rules.toSpliced(index, 1)) });
  return (
    <ActionDialog title={`Remove rule ${index + 1}?`} confirm="Remove" destructive action={remove} onClose={onClose}>
      <Text>
        Workflows that match <Code>{rules[index]?.workflow}</Code> fall to the next rule that matches them, or else are
        kept for {countOf(days, 'day')}. The next pass deletes those that are older.
      </Text>
    </ActionDialog>
  );
}
