/** What the timing in the editor would really do. The server works it out, so it cannot differ from what will run. */

import { Divider, Stack, Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { hasStatus } from '../../api/api-error.js';
import { fetchPreview } from '../../api/lookups.js';
import { LIVE } from '../../api/query-client.js';
import type { Policy, Preview, Timing } from '../../api/types.js';
import { useLastError } from '../../components/loaded.js';
import { NextRuns } from '../../components/next-runs.js';
import { Notice } from '../../components/notice.js';
import { Panel } from '../../components/panel.js';
import { isAllAtFields } from './field-errors.js';
import { MonthView } from './month-view.js';

export interface LivePreview {
  /** Absent while the timing is refused. */
  data: (Preview & { timing: Timing }) | undefined;
  error: Error | null;
}

/** Only the keys of the policy that move slots count, so that a half-typed dependency does not blank the preview. */
export function usePreview({ policy, ...rest }: Timing & { policy?: Policy }): LivePreview {
  const timing = {
    ...rest,
    policy: { daylightSaving: policy?.daylightSaving, excludeCalendars: policy?.excludeCalendars },
  };
  const typed = JSON.stringify(timing);
  const [settled] = useDebouncedValue(typed, 150);
  const query = useQuery({
    queryKey: ['preview', settled],
    queryFn: async () => ({ ...(await fetchPreview(timing, { count: 5 })), timing }),
    enabled: typed === settled,
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => !hasStatus(state.error, 400) && LIVE,
  });
  const error = useLastError(query);
  return { data: error ? undefined : query.data, error };
}

export function PreviewPanel({ preview: { data, error }, zone }: { preview: LivePreview; zone: string }): ReactNode {
  if (!data) {
    return (
      <Panel title="Next runs">
        <Text c="dimmed">
          {error
            ? isAllAtFields(error)
              ? 'They appear once the timing is valid.'
              : error.message
            : 'Working them out…'}
        </Text>
      </Panel>
    );
  }
  return (
    <Stack gap="sm">
      {data.warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
      <Panel title="Next runs" flush>
        <NextRuns times={data.times} zone={zone} />
        <Divider color="var(--line)" />
        <MonthView timing={data.timing} zone={zone} first={data.times[0]} />
      </Panel>
    </Stack>
  );
}
