/** The retention rules, in the order in which they are tried. */

import { ActionIcon, Button, Code, Group, Stack, Text } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import { ArrowDown, ArrowUp, ListOrdered, type LucideIcon, Pencil, Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { answer, api } from '../../api/client.js';
import { useMay } from '../../api/permissions.js';
import { SLOW } from '../../api/query-client.js';
import type { RetentionRule, RetentionStatus } from '../../api/types.js';
import { announceFailure } from '../../components/announce.js';
import { type Column, DataTable } from '../../components/data-table.js';
import { Empty } from '../../components/empty.js';
import { Loaded } from '../../components/loaded.js';
import { Panel } from '../../components/panel.js';
import { inWords } from '../../components/status.js';
import { countOf, formatNumber } from '../../time/format.js';
import { ManagedWarning } from '../changes/managed.js';
import { RuleDialog } from './rule-dialog.js';
import { RuleEffectDialog } from './rule-effect.js';
import { fetchRules, type StoredRules } from './save-rules.js';
import { useRuleChanges } from './use-rule-changes.js';
import { Warnings } from './warnings.js';

type Row = RetentionRule & { index: number };

function RowButton(props: { icon: LucideIcon; label: string; disabled?: boolean; onClick(): void }): ReactNode {
  const { icon: Icon, label, ...rest } = props;
  return (
    <ActionIcon
      variant="subtle"
      color="gray"
      bg={rest.disabled ? 'none' : undefined}
      aria-label={label}
      title={label}
      {...rest}
    >
      <Icon size={15} />
    </ActionIcon>
  );
}

export function Rules({ status }: { status: RetentionStatus }): ReactNode {
  const days = status.settings.retentionDays;
  const query = useQuery({ queryKey: ['rules'], queryFn: fetchRules });
  const owners = useQuery({
    queryKey: ['owners'],
    queryFn: () => answer(api.GET('/api/changes/owners')),
    refetchInterval: SLOW,
  });
  const stored = query.data ?? { rules: [], etag: undefined };
  const { rules } = stored;
  const mayEdit = useMay('admin');
  const changes = useRuleChanges(status.warnings);
  const [editing, setEditing] = useState<{ stored: StoredRules; index: number }>();
  const change = useMutation({ mutationFn: changes.propose, onError: announceFailure });
  const swapWithNext = (index: number): void => {
    const swapped = rules.toSpliced(index, 2, ...rules.slice(index, index + 2).reverse());
    if (!change.isPending) change.mutate({ stored, rules: swapped });
  };
  const remove = (index: number): void => {
    const explanation = (
      <>
        Workflows that match <Code>{rules[index]?.workflow}</Code> fall to the next rule that matches them, or else are
        kept for {countOf(days, 'day')}.
      </>
    );
    if (!change.isPending)
      change.mutate({ stored, rules: rules.toSpliced(index, 1), removed: { number: index + 1, explanation } });
  };
  const actionsOf = ({ index }: Row): ReactNode => (
    <Group gap={2} justify="flex-end" wrap="nowrap">
      <RowButton
        icon={ArrowUp}
        label={`Move rule ${index + 1} up`}
        disabled={index === 0}
        onClick={() => swapWithNext(index - 1)}
      />
      <RowButton
        icon={ArrowDown}
        label={`Move rule ${index + 1} down`}
        disabled={index === rules.length - 1}
        onClick={() => swapWithNext(index)}
      />
      <RowButton icon={Pencil} label={`Edit rule ${index + 1}`} onClick={() => setEditing({ stored, index })} />
      <RowButton icon={Trash2} label={`Remove rule ${index + 1}`} onClick={() => remove(index)} />
    </Group>
  );
  const columns: Column<Row>[] = [
    { title: 'Order', cell: (rule) => rule.index + 1, width: 70 },
    { title: 'Workflows', cell: (rule) => <Code>{rule.workflow}</Code> },
    { title: 'Statuses', cell: (rule) => rule.statuses?.map(inWords).join(', ') ?? 'Any' },
    { title: 'Kept for', cell: (rule) => countOf(rule.days ?? days, 'day') },
    {
      title: 'Kept at any age',
      cell: (rule) => (rule.keepLatest ? `The latest ${formatNumber(rule.keepLatest)}` : <Text c="dimmed">None</Text>),
    },
    ...(mayEdit ? [{ title: 'Actions', cell: actionsOf, kind: 'actions' } as const] : []),
  ];
  const add = (
    <Button
      variant="default"
      size="xs"
      leftSection={<Plus size={14} />}
      disabled={!query.data}
      loading={change.isPending}
      onClick={() => setEditing({ stored, index: rules.length })}
    >
      Add a rule
    </Button>
  );
  return (
    <Stack gap="md">
      <Warnings warnings={status.warnings} />
      <ManagedWarning owner={owners.data?.find(({ kind }) => kind === 'rules')?.owner} />
      <Panel
        title="Rules"
        description={`The first rule that matches a workflow applies. Other workflows are kept for ${countOf(days, 'day')}.`}
        actions={mayEdit && add}
        flush
      >
        <Loaded query={query}>
          {() =>
            rules.length === 0 ? (
              <Empty icon={ListOrdered} title="No rules">
                A rule keeps some workflows for longer, such as failed billing, or lets noisy ones go sooner.
              </Empty>
            ) : (
              <DataTable
                label="Rules"
                columns={columns}
                rows={rules.map((rule, index) => ({ ...rule, index }))}
                keyOf={(row) => row.index}
                wide
              />
            )
          }
        </Loaded>
        {editing && (
          <RuleDialog
            rules={editing.stored.rules}
            index={editing.index}
            days={days}
            propose={(changed) => changes.propose({ stored: editing.stored, rules: changed })}
            onClose={() => setEditing(undefined)}
          />
        )}
        {changes.pending && !editing && <RuleEffectDialog change={changes.pending} onClose={changes.dismiss} />}
      </Panel>
    </Stack>
  );
}
