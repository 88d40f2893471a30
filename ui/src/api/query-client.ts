/** Every view asks again every few seconds while its tab is visible, and at once after any change. */

import { MutationCache, QueryClient } from '@tanstack/react-query';
import { noteChangeEnded, noteChangeStarted } from './repeated-clicks.js';

export const LIVE = 3000;
/** For what is costly to count, or seldom changes. */
export const SLOW = 30_000;

export const queryClient: QueryClient = new QueryClient({
  defaultOptions: {
    // The server may be on this machine, so the browser's idea of being offline says nothing.
    queries: { refetchInterval: LIVE, retry: false, networkMode: 'always' },
    mutations: { networkMode: 'always' },
  },
  mutationCache: new MutationCache({
    onMutate: (_variables, mutation) => noteChangeStarted(mutation),
    onSettled: (_data, _error, _variables, _context, mutation) => {
      noteChangeEnded(mutation);
      if (!mutation.meta?.leavesPage) void queryClient.invalidateQueries();
    },
  }),
});
