/** A run that the engine no longer has: its copy from the archive, or else why there is none. */

import { Anchor } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { hasStatus } from '../../api/api-error.js';
import { answer, api } from '../../api/client.js';
import type { AuditEntry, Workflow } from '../../api/types.js';
import { Loaded, useLastError } from '../../components/loaded.js';
import { Notice } from '../../components/notice.js';
import { ZonedTime } from '../../components/times.js';
import { NotFoundPage } from '../../shell/dead-ends.js';
import { paths } from '../../shell/paths.js';

function AuditLink({ workflowId }: { workflowId: string }): ReactNode {
  return (
    <Anchor component={Link} underline="always" to={`${paths.retention}/audit?${new URLSearchParams({ workflowId })}`}>
      audit trail
    </Anchor>
  );
}

const isWorkflow = (copy: object): copy is Workflow => 'tasks' in copy && Array.isArray(copy.tasks);

/** Each task gets `logs`, so that nothing asks the engine for them. */
async function fetchCopy(workflowId: string): Promise<{ workflow: Workflow; entry: AuditEntry }> {
  const copy = await answer(api.GET('/api/retention/archive/{workflowId}', { params: { path: { workflowId } } }));
  if (!isWorkflow(copy)) throw new Error('The archived copy is not a workflow.');
  return { workflow: { ...copy, tasks: copy.tasks.map((task) => ({ logs: [], ...task })) }, entry: copy.archived };
}

interface DeletedRunProps {
  workflowId: string;
  children(workflow: Workflow, archivedNotice: ReactNode): ReactNode;
}

export function DeletedRun({ workflowId, children }: DeletedRunProps): ReactNode {
  const copy = useQuery({
    queryKey: ['archived', workflowId],
    queryFn: () => fetchCopy(workflowId),
    refetchInterval: false,
  });
  const audit = <AuditLink workflowId={workflowId} />;
  if (hasStatus(useLastError(copy), 410)) {
    return (
      <NotFoundPage>
        The run {workflowId} was erased. The {audit} says when and by whom.
      </NotFoundPage>
    );
  }
  const missing = (
    <NotFoundPage>
      There is no run with the id {workflowId}. If it was deleted, the {audit} says when and by whom.
    </NotFoundPage>
  );
  return (
    <Loaded query={copy} missing={missing}>
      {({ workflow, entry }) =>
        children(
          workflow,
          <Notice tone="quiet" title="Archived">
            This run was deleted on <ZonedTime at={entry.deletedAt} />, as the {audit} records. This is its read-only
            copy from the archive.
          </Notice>,
        )
      }
    </Loaded>
  );
}
