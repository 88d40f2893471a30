/** What a pass deleted or would delete, and why the rest stayed. */

import { Anchor, Button, Progress, Spoiler, Stack, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { Allowed } from '../../api/permissions.js';
import type { PassReport } from '../../api/types.js';
import { announceFailure } from '../../components/announce.js';
import { type Column, DataTable } from '../../components/data-table.js';
import { Figure, Figures } from '../../components/facts.js';
import { Notice } from '../../components/notice.js';
import { Panel } from '../../components/panel.js';
import { RunLink } from '../../components/run-link.js';
import { Status, verdictOf } from '../../components/status.js';
import { paths } from '../../shell/paths.js';
import { formatNumber, formatTime } from '../../time/format.js';
import { stopPass } from './pass-query.js';
import { Warnings } from './warnings.js';

type Example = PassReport['examples'][number];

const REASONS: Record<string, string> = {
  running: 'still running',
  held: 'on hold',
  young: 'too young for their rule',
  latest: 'among the latest',
  'family-running': 'with a running relative',
  'family-held': 'with a relative on hold',
  'family-young': 'with a young relative',
  'family-latest': 'with a relative among the latest',
  unconfirmed: 'beyond what was confirmed',
  changed: 'changed meanwhile',
  'index-only': 'archived by Conductor',
  'family-index-only': 'with a relative archived by Conductor',
} satisfies Record<keyof PassReport['keptByReason'], string>;

const EXAMPLE_COLUMNS: Column<Example>[] = [
  { title: 'Run', cell: ({ workflowId }) => <RunLink id={workflowId} short />, width: 110 },
  { title: 'Workflow', cell: ({ workflowName }) => workflowName },
  { title: 'Why it stayed', cell: ({ message }) => message },
];

export function goneIn(dryRun: boolean, counts: Pick<PassReport, 'deleted' | 'wouldDelete'>): string {
  return formatNumber(dryRun ? counts.wouldDelete : counts.deleted);
}

export function PassPanel({ title, pass }: { title: string; pass: PassReport }): ReactNode {
  const stop = useMutation({ mutationFn: () => stopPass(pass.id), onError: announceFailure });
  return (
    <Panel
      title={title}
      description={`${pass.dryRun ? 'Dry run, which deletes nothing' : 'Real pass'} · ${formatTime(pass.startTime)}`}
      actions={
        <>
          {pass.state === 'RUNNING' && (
            <Allowed to="operate">
              <Button variant="default" size="xs" loading={stop.isPending} onClick={() => stop.mutate()}>
                Stop
              </Button>
            </Allowed>
          )}
          <Status {...verdictOf(pass.state)} />
        </>
      }
    >
      <Stack gap="sm">
        <PassOutcome pass={pass} />
        {pass.examples.length > 0 && (
          <Spoiler maxHeight={0} showLabel="Show examples of what stayed" hideLabel="Hide the examples">
            <DataTable
              label="Examples"
              columns={EXAMPLE_COLUMNS}
              rows={pass.examples}
              keyOf={(row) => row.workflowId}
            />
          </Spoiler>
        )}
        {pass.deleted > 0 && (
          <Anchor component={Link} to={`${paths.retention}/audit?${new URLSearchParams({ passId: pass.id })}`}>
            See what it deleted
          </Anchor>
        )}
      </Stack>
    </Panel>
  );
}

export function PassOutcome({ pass }: { pass: PassReport }): ReactNode {
  const gone = pass.dryRun ? 'Would delete' : 'Deleted';
  const columns: Column<PassReport['byWorkflow'][number]>[] = [
    { title: 'Workflow', cell: (row) => row.workflowName },
    { title: gone, cell: (row) => goneIn(pass.dryRun, row), kind: 'number' },
    { title: 'Kept', cell: (row) => formatNumber(row.kept), kind: 'number' },
  ];
  const kept = Object.entries(pass.keptByReason).filter(([, count]) => count > 0);
  const cautions = pass.capped ? ['It reached its cap on batches; the next pass goes on from there.'] : [];
  return (
    <Stack gap="sm">
      {pass.state === 'RUNNING' && (
        <Progress animated aria-label="Progress" value={pass.expected ? (100 * pass.examined) / pass.expected : 100} />
      )}
      {pass.error && <Notice tone="bad">{pass.error}</Notice>}
      <Warnings warnings={[...(pass.warnings ?? []), ...cautions, ...pass.outOfReach]} />
      <Figures>
        <Figure label={gone}>{goneIn(pass.dryRun, pass)}</Figure>
        <Figure label="Kept">{formatNumber(pass.kept)}</Figure>
        {pass.failed > 0 && <Figure label="Could not be deleted">{formatNumber(pass.failed)}</Figure>}
        {pass.missing > 0 && <Figure label="Already gone">{formatNumber(pass.missing)}</Figure>}
      </Figures>
      {kept.length > 0 && (
        <Text c="dimmed">Kept: {kept.map(([why, count]) => `${formatNumber(count)} ${REASONS[why]}`).join(', ')}.</Text>
      )}
      {pass.byWorkflow.length > 0 && (
        <Spoiler maxHeight={340} showLabel="Show every workflow" hideLabel="Show fewer">
          <DataTable label="By workflow" columns={columns} rows={pass.byWorkflow} keyOf={(row) => row.workflowName} />
        </Spoiler>
      )}
    </Stack>
  );
}
