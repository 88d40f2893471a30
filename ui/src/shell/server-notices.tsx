/** Word, on every page, of whatever keeps all schedules from starting or the page from knowing. */

import { Code } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '../api/client.js';
import { reachable } from '../api/connection.js';
import type { Health } from '../api/types.js';
import { Notice } from '../components/notice.js';

/** A server that is not healthy answers 503, with the same report. */
async function fetchHealth(): Promise<Health['healthResults']> {
  const { data, error } = await api.GET('/api/health');
  const report = data ?? error;
  return report && 'healthResults' in report ? report.healthResults : [];
}

export function ServerNotices(): ReactNode {
  const { data: parts = [] } = useQuery({ queryKey: ['health'], queryFn: fetchHealth });
  if (!reachable.use()) {
    return (
      <Notice tone="bad" title="The server is unreachable" banner>
        What you see may be out of date. The page keeps trying.
      </Notice>
    );
  }
  const ailing = parts.filter(({ healthy }) => !healthy);
  return (
    <>
      {ailing.length > 0 && (
        <Notice tone="bad" title="The server is not healthy" banner>
          {ailing.map(({ name, errorMessage }) => (errorMessage ? `${name}: ${errorMessage}` : name)).join('; ')}
        </Notice>
      )}
      {parts.map(
        ({ name, warning }) =>
          warning && (
            <Notice key={name} tone="warn" banner>
              {warning}
            </Notice>
          ),
      )}
      {parts.some(({ name, details }) => name === 'scheduler' && details?.paused) && (
        <Notice tone="warn" title="All firing is paused" banner>
          No slot starts until <Code>/api/scheduler/admin/resume</Code> is called.
        </Notice>
      )}
    </>
  );
}
