/** Erasing a person's workflows. A dry run always comes first, and the report says where the data may remain. */

import { Button, Group, Pagination, Stack, Text, Textarea, TextInput } from '@mantine/core';
import { useForm } from '@mantine/form';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useRef, useState } from 'react';
import { ApiError, problemAt } from '../../api/api-error.js';
import { answer, api } from '../../api/client.js';
import type { components } from '../../api/schema.js';
import { ActionDialog } from '../../components/action-dialog.js';
import { type Column, DataTable } from '../../components/data-table.js';
import { Figure, Figures } from '../../components/facts.js';
import { Notice } from '../../components/notice.js';
import { onSubmit } from '../../components/on-submit.js';
import { Panel } from '../../components/panel.js';
import { RunLink } from '../../components/run-link.js';
import { ScheduleLink } from '../../components/schedule-link.js';
import { countOf, formatNumber } from '../../time/format.js';
import { idsIn } from './ids-in.js';
import { Warnings } from './warnings.js';

type Report = components['schemas']['ErasureReport'];
type Remainder = Report['notReached'][number];
type Request = { reason: string; correlationId?: string; workflowIds?: string[] };

const SHOWN = 5;

const KINDS: Record<Remainder['kind'], string> = {
  running: 'Still running',
  held: 'On hold',
  polled: 'Still being recorded',
  changed: 'Changed meanwhile',
  failed: 'Failed',
  'not-found': 'Not found',
  parent: 'Parent workflow',
  'archive-file': 'Archive file',
  schedule: 'Schedule',
  'change-log': 'Change-log entry',
};

function placeOf({ kind, id }: Remainder): ReactNode {
  if (kind === 'schedule') return <ScheduleLink name={id} />;
  return ['running', 'held', 'changed', 'parent'].includes(kind) ? <RunLink id={id} short /> : id;
}

const COLUMNS: Column<Remainder>[] = [
  { title: 'Not reached', cell: ({ kind }) => KINDS[kind] },
  { title: 'Where', cell: placeOf },
  { title: 'Detail', cell: ({ message }) => message },
];

const send = (body: Request, dryRun: boolean): Promise<Report> =>
  answer(api.POST('/api/retention/erasures', { params: { query: { dryRun } }, body }));

export function Erasure(): ReactNode {
  const form = useForm({ initialValues: { reason: '', correlationId: '', workflowIds: '' } });
  const [pending, setPending] = useState<{ request: Request; preview: Report }>();
  const [report, setReport] = useState<Report>();
  const submit = useRef<HTMLButtonElement>(null);
  const close = (): void => {
    setPending(undefined);
    // The button lost the focus while it was busy, before the dialog opened.
    submit.current?.focus();
  };
  const dryRun = useMutation({
    mutationFn: async () => {
      const { reason, correlationId, workflowIds } = form.values;
      const request = {
        reason: reason.trim(),
        correlationId: correlationId.trim() || undefined,
        workflowIds: idsIn(workflowIds),
      };
      if ((request.correlationId === undefined) === (request.workflowIds === undefined)) {
        throw new ApiError(400, 'Enter either a correlation id or workflow ids.');
      }
      setPending({ request, preview: await send(request, true) });
    },
  });
  const field = (key: keyof typeof form.values) => ({
    ...form.getInputProps(key),
    error: problemAt(dryRun.error, key),
  });
  const isAtField = Object.keys(form.values).some((key) => problemAt(dryRun.error, key));
  return (
    <Stack gap="md">
      <Panel
        title="Erase workflows"
        description="Deletes finished workflows without archiving them, and clears their data from records, history and alerts. Held ones stay."
      >
        <form onSubmit={onSubmit(() => dryRun.mutate())}>
          <Stack gap="sm" maw="36rem">
            <TextInput label="Correlation id" autoComplete="off" {...field('correlationId')} />
            <Textarea
              label="Or workflow ids"
              description="One on each line."
              rows={2}
              resize="vertical"
              {...field('workflowIds')}
            />
            <TextInput
              label="Reason"
              description="It is kept in the audit, so leave personal data out."
              {...field('reason')}
            />
            {dryRun.error && !isAtField && <Notice tone="bad">{dryRun.error.message}</Notice>}
            <Group>
              <Button ref={submit} type="submit" loading={dryRun.isPending}>
                Show what would be erased
              </Button>
            </Group>
          </Stack>
        </form>
      </Panel>
      {report && (
        <Panel
          title="Erasure report"
          description="The server does not store this report. Download it if you need it."
          actions={<DownloadButton report={report} />}
        >
          <ErasureOutcome report={report} />
        </Panel>
      )}
      {pending && <EraseDialog {...pending} onErased={setReport} onClose={close} />}
    </Stack>
  );
}

interface EraseDialogProps {
  request: Request;
  preview: Report;
  onErased(report: Report): void;
  onClose(): void;
}

function EraseDialog({ request, preview, onErased, onClose }: EraseDialogProps): ReactNode {
  const erase = useMutation({ mutationFn: () => send(request, false), onSuccess: onErased });
  const count = preview.wouldErase + preview.deletedEarlier;
  return (
    <ActionDialog
      title="Erase these workflows?"
      confirm={`Erase ${countOf(count, 'workflow')}${preview.more ? ' or more' : ''}`}
      size="xl"
      destructive
      disabled={count === 0}
      action={erase}
      onClose={onClose}
    >
      <Text>
        No copy is kept, so this cannot be undone. Matching runs that finish before you confirm are erased too.
      </Text>
      <ErasureOutcome report={preview} />
    </ActionDialog>
  );
}

function ErasureOutcome({ report }: { report: Report }): ReactNode {
  const { dryRun } = report;
  const more = report.more ? ['More workflows match than one erasure can delete. Erase again for the rest.'] : [];
  return (
    <Stack gap="sm">
      <Figures>
        <Figure label={dryRun ? 'Would be erased' : 'Erased'}>{formatNumber(report.wouldErase + report.erased)}</Figure>
        <Figure label="Deleted earlier" note="Their remaining data is cleared">
          {formatNumber(report.deletedEarlier)}
        </Figure>
        <Figure label={dryRun ? 'Schedule records to clear' : 'Schedule records cleared'}>
          {formatNumber(report.recordsCleared)}
        </Figure>
      </Figures>
      <Warnings warnings={[...more, ...report.warnings]} />
      {report.notReached.length > 0 && <NotReached key={report.id} report={report} />}
    </Stack>
  );
}

/** In pages, because a report can list thousands, and the dialog's buttons come after it. */
function NotReached({ report: { notReached, notReachedByKind } }: { report: Report }): ReactNode {
  const [page, setPage] = useState(1);
  const counts = Object.entries(KINDS).flatMap(([kind, label]) => {
    const count = notReachedByKind[kind];
    return count ? `${label}: ${formatNumber(count)}` : [];
  });
  const unlisted = Object.values(notReachedByKind).reduce((sum, count) => sum + count, 0) - notReached.length;
  return (
    <>
      <Text>
        Not reached. {counts.join('. ')}.{unlisted > 0 && ` ${formatNumber(unlisted)} of these are not listed.`}
      </Text>
      <DataTable
        label="Not reached"
        columns={COLUMNS}
        rows={notReached.slice((page - 1) * SHOWN, page * SHOWN)}
        keyOf={(row) => `${row.kind} ${row.id}`}
        wide
      />
      <Pagination
        size="sm"
        hideWithOnePage
        total={Math.ceil(notReached.length / SHOWN)}
        value={page}
        onChange={setPage}
        getControlProps={(control) => ({ 'aria-label': `Go to the ${control} page` })}
      />
    </>
  );
}

function DownloadButton({ report }: { report: Report }): ReactNode {
  return (
    <Button
      component="a"
      variant="default"
      size="xs"
      href={`data:application/json,${encodeURIComponent(JSON.stringify(report, null, 2))}`}
      download={`erasure-${report.id}.json`}
    >
      Download
    </Button>
  );
}
