/** The foot of a paged table. A page that no longer exists gives way to the last one. */

import { Button, Group, Pagination, Text } from '@mantine/core';
import { type ReactNode, useEffect, useState } from 'react';
import { formatNumber } from '../time/format.js';
import classes from './components.module.css';
import { useQueryString } from './use-query-string.js';

export function Pager({ total, size }: { total: number; size: number }): ReactNode {
  const { page, setPage } = useQueryString();
  const pages = Math.max(1, Math.ceil(total / size));
  useEffect(() => {
    if (page > pages) setPage(pages);
  });
  if (pages === 1) return null;
  return (
    <Group justify="space-between" gap="xs" className={classes.pager}>
      <Text c="dimmed">
        {formatNumber((page - 1) * size + 1)}–{formatNumber(Math.min(total, page * size))} of {formatNumber(total)}
      </Text>
      <Pagination
        size="sm"
        total={pages}
        value={page}
        onChange={setPage}
        getControlProps={(control) => ({ 'aria-label': `Go to the ${control} page` })}
      />
    </Group>
  );
}

/** For a list, newest first, whose length the server does not tell. */
export function OpenPager({ hasMore }: { hasMore: boolean }): ReactNode {
  const { page, setPage } = useQueryString();
  if (page === 1 && !hasMore) return null;
  return (
    <Group justify="flex-end" gap="xs" className={classes.pager}>
      <Button variant="default" size="xs" disabled={page === 1} onClick={() => setPage(page - 1)}>
        Newer
      </Button>
      <Button variant="default" size="xs" disabled={!hasMore} onClick={() => setPage(page + 1)}>
        Older
      </Button>
    </Group>
  );
}

/** For a list, newest first, that is paged by a `next` cursor. The current cursor is `after` in the address. */
export function CursorPager({ next }: { next: string | undefined }): ReactNode {
  const { get, set } = useQueryString();
  const after = get('after');
  const [previousOf, setPreviousOf] = useState(new Map<string, string | undefined>());
  if (!after && !next) return null;
  const previous = after && previousOf.get(after);
  const older = (): void => {
    if (next) setPreviousOf(new Map(previousOf).set(next, after));
    set({ after: next });
  };
  return (
    <Group justify="flex-end" gap="xs" className={classes.pager}>
      <Button variant="default" size="xs" disabled={!after} onClick={() => set({})}>
        Newest
      </Button>
      <Button
        variant="default"
        size="xs"
        disabled={!after || !previousOf.has(after)}
        onClick={() => set({ after: previous })}
      >
        Newer
      </Button>
      <Button variant="default" size="xs" disabled={!next} onClick={older}>
        Older
      </Button>
    </Group>
  );
}
