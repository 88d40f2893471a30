/** Shows what a change of the rules does to stored workflows, before it is saved. */

import { Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { RetentionRule } from '../../api/types.js';
import { ActionDialog } from '../../components/action-dialog.js';
import { type Column, DataTable } from '../../components/data-table.js';
import { Notice } from '../../components/notice.js';
import { countOf, formatNumber } from '../../time/format.js';
import { type RulePreview, type StoredRules, saveRules } from './save-rules.js';
import { Warnings } from './warnings.js';

export interface RuleChange {
  stored: StoredRules;
  rules: RetentionRule[];
  preview: RulePreview;
  /** Set for a removal, which is always confirmed. */
  removed?: { number: number; explanation: ReactNode };
}

const COLUMNS: Column<RulePreview['byWorkflow'][number]>[] = [
  { title: 'Workflow', cell: (row) => row.workflowName },
  { title: 'Becomes deletable', cell: (row) => formatNumber(row.count), kind: 'number' },
];

function effectOf({ newlyDeletable, incomplete }: RulePreview): string {
  if (newlyDeletable === 0)
    return incomplete ? 'The effect on stored workflows is not known.' : 'No stored workflow becomes deletable.';
  const count = `${incomplete ? 'At least ' : ''}${countOf(newlyDeletable, 'stored workflow')}`;
  return `${count} ${newlyDeletable === 1 ? 'becomes' : 'become'} deletable, from the next pass on.`;
}

export function RuleEffectDialog({ change, onClose }: { change: RuleChange; onClose(): void }): ReactNode {
  const { stored, rules, preview, removed } = change;
  const save = useMutation({ mutationFn: () => saveRules(stored, rules) });
  const mayDelete = preview.newlyDeletable > 0 || preview.incomplete !== undefined;
  return (
    <ActionDialog
      title={removed ? `Remove rule ${removed.number}?` : 'Save the changed rules?'}
      confirm={removed ? 'Remove' : 'Save rules'}
      destructive={mayDelete || removed !== undefined}
      action={save}
      onClose={onClose}
    >
      {removed && <Text>{removed.explanation}</Text>}
      <Notice tone={mayDelete ? 'warn' : 'quiet'}>
        {effectOf(preview)} {preview.incomplete}
      </Notice>
      {preview.byWorkflow.length > 0 && (
        <DataTable label="By workflow" columns={COLUMNS} rows={preview.byWorkflow} keyOf={(row) => row.workflowName} />
      )}
      <Warnings warnings={preview.warnings} />
    </ActionDialog>
  );
}
