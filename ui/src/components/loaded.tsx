/** Shows a query's data, and until there is any, a placeholder or the reason why there is none. */

import { Box, Button, Skeleton, Stack } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { hasStatus } from '../api/api-error.js';
import { Notice } from './notice.js';

interface LoadedProps<Data> {
  query: UseQueryResult<Data>;
  /** Stands in when the server answers 404. */
  missing?: ReactNode;
  children(data: Data): ReactNode;
}

/** A query without data forgets its error each time that it asks again, which would make the page flicker. */
export function useLastError(query: UseQueryResult<unknown>): Error | null {
  const [last, setLast] = useState(query.error);
  const isRetrying = query.isPending && query.errorUpdateCount > 0;
  if (!isRetrying && last !== query.error) setLast(query.error);
  return isRetrying ? last : query.error;
}

export function Loaded<Data>({ query, missing, children }: LoadedProps<Data>): ReactNode {
  const error = useLastError(query);
  if (missing && hasStatus(error, 404)) return missing;
  if (query.data !== undefined) {
    // The shell speaks of an unreachable server, once for all.
    const isStale = error !== null && !hasStatus(error, 0);
    return (
      <>
        {isStale && <Failure title="This may be out of date" error={error} retry={query.refetch} />}
        {children(query.data)}
      </>
    );
  }
  if (error) return <Failure title="This could not be loaded" error={error} retry={query.refetch} />;
  return (
    <Stack gap="sm" p="md" role="status" aria-label="Loading">
      <Skeleton height={14} width="40%" />
      <Skeleton height={14} width="75%" />
      <Skeleton height={14} width="60%" />
    </Stack>
  );
}

function Failure({ title, error, retry }: { title: string; error: Error; retry(): unknown }): ReactNode {
  const action = (
    <Button variant="default" size="compact-sm" onClick={() => retry()}>
      Try again
    </Button>
  );
  return (
    <Box p="sm">
      <Notice tone="bad" title={title} action={action}>
        {error.message}
      </Notice>
    </Box>
  );
}
