/** The retention rules, in the order in which they are tried. */

import { ActionIcon, Button, Code, Group, Text } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import { ArrowDown, ArrowUp, ListOrdered, type LucideIcon, Pencil, Plus, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { RetentionRule } from '../../api/types.js';
import { announceFailure } from '../../components/announce.js';
import { type Column, DataTable } from '../../components/data-table.js';
import { Empty } from '../../components/empty.js';
import { Loaded } from '../../components/loaded.js';
import { Panel } from '../../components/panel.js';
import { inWords } from '../../components/status.js';
import { countOf, formatNumber } from '../../time/format.js';
import { RemoveRuleDialog, RuleDialog } from './rule-dialogs.js';
import { fetchRules, saveRules } from './save-rules.js';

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

/** `days` is the retention of what no rule matches. */
export function Rules({ days }: { days: number }): ReactNode {
  const query = useQuery({ queryKey: ['rules'], queryFn: fetchRules });
  const rules = query.data ?? [];
  const [dialog, setDialog] = useState<{ kind: 'edit' | 'remove'; rules: RetentionRule[]; index: number }>();
  const swapWithNext = useMutation({
    mutationFn: (index: number) =>
      saveRules(rules, rules.toSpliced(index, 2, ...rules.slice(index, index + 2).reverse())),
    onError: announceFailure,
  });
  const actionsOf = ({ index }: Row): ReactNode => (
    <Group gap={2} justify="flex-end" wrap="nowrap">
      <RowButton
        icon={ArrowUp}
        label={`Move rule ${index + 1} up`}
        disabled={index === 0}
        onClick={() => swapWithNext.mutate(index - 1)}
      />
      <RowButton
        icon={ArrowDown}
        label={`Move rule ${index + 1} down`}
        disabled={index === rules.length - 1}
        onClick={() => swapWithNext.mutate(index)}
      />
      <RowButton
        icon={Pencil}
        label={`Edit rule ${index + 1}`}
        onClick={() => setDialog({ kind: 'edit', rules, index })}
      />
      <RowButton
        icon={Trash2}
        label={`Remove rule ${index + 1}`}
        onClick={() => setDialog({ kind: 'remove', rules, index })}
      />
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
    { title: 'Actions', cell: actionsOf, kind: 'actions' },
  ];
  const add = (
    <Button
      variant="default"
      size="xs"
      leftSection={<Plus size={14} />}
      disabled={!query.data}
      onClick={() => setDialog({ kind: 'edit', rules, index: rules.length })}
    >
      Add a rule
    </Button>
  );
  const close = (): void => setDialog(undefined);
  return (
    <Panel
      title="Rules"
      description={`The first that matches wins. What none matches is kept for ${countOf(days, 'day')}.`}
      actions={add}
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
      {dialog?.kind === 'edit' && <RuleDialog {...dialog} days={days} onClose={close} />}
      {dialog?.kind === 'remove' && <RemoveRuleDialog {...dialog} days={days} onClose={close} />}
    </Panel>
  );
}
