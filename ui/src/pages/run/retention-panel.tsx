/** A run's holds, and when it expires. */

import { Button, Stack } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { Lock } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { answer, api } from '../../api/client.js';
import { Allowed } from '../../api/permissions.js';
import { SLOW } from '../../api/query-client.js';
import type { components } from '../../api/schema.js';
import type { Workflow } from '../../api/types.js';
import { Fact, Facts } from '../../components/facts.js';
import { Loaded } from '../../components/loaded.js';
import { Notice } from '../../components/notice.js';
import { Panel } from '../../components/panel.js';
import { RunLink } from '../../components/run-link.js';
import { ZonedTime } from '../../components/times.js';
import { HoldDialog } from '../retention/hold-dialogs.js';

type Retention = components['schemas']['WorkflowRetention'];

function whyKept({ holds, keptAsLatest, automatic }: Retention): string | undefined {
  if (holds.length > 0) return 'Not while it is on hold';
  if (keptAsLatest) return 'Not while it, or a relative, is among the latest runs that its rule keeps';
  return automatic ? 'By the first pass after it expires' : 'Not by itself: the cleaner runs no automatic passes';
}

export function RetentionPanel({ workflow: { workflowId, status } }: { workflow: Workflow }): ReactNode {
  const [isHolding, setHolding] = useState(false);
  const query = useQuery({
    queryKey: ['run-retention', workflowId, status],
    queryFn: () => answer(api.GET('/api/retention/workflows/{workflowId}', { params: { path: { workflowId } } })),
    refetchInterval: SLOW,
  });
  const hold = (
    <Allowed to="operate">
      <Button variant="default" size="xs" leftSection={<Lock size={14} />} onClick={() => setHolding(true)}>
        Hold
      </Button>
    </Allowed>
  );
  return (
    <Panel title="Retention" actions={hold}>
      <Loaded query={query}>
        {(retention) => (
          <Stack gap="sm">
            {retention.holds.map(({ name, workflowId: heldId, reason, createdBy }) => (
              <Notice key={`${name} ${heldId}`} tone="quiet" title={name ? `On hold: ${name}` : 'On hold'}>
                {reason}
                {createdBy && ` (by ${createdBy})`}
                {heldId !== workflowId && (
                  <div>
                    Through its relative <RunLink id={heldId} short />
                  </div>
                )}
              </Notice>
            ))}
            <Facts>
              <Fact label="Rule">{retention.rule}</Fact>
              <Fact label="Expires">
                {retention.expiresAt === undefined ? (
                  'Not before its whole family has finished'
                ) : (
                  <ZonedTime at={retention.expiresAt} />
                )}
              </Fact>
              <Fact label="Stays with">{retention.expiresWith && <RunLink id={retention.expiresWith} short />}</Fact>
              <Fact label="Deleted">{whyKept(retention)}</Fact>
            </Facts>
          </Stack>
        )}
      </Loaded>
      {isHolding && <HoldDialog workflowId={workflowId} onClose={() => setHolding(false)} />}
    </Panel>
  );
}
