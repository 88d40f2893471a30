/** Keeps a view's filters and page in the address, so that they survive a reload and can be shared. */

import { useSearchParams } from 'react-router';

export interface QueryString {
  get(key: string): string | undefined;
  /** An empty value removes its key. Any change except one of `page` or `after` leads back to the first page. */
  set(changes: Record<string, string | null | undefined>): void;
  /** From 1. */
  page: number;
  setPage(page: number): void;
}

export function useQueryString(): QueryString {
  const [params, setParams] = useSearchParams();
  const set: QueryString['set'] = (changes) => {
    const next = new URLSearchParams(window.location.search);
    for (const [key, value] of Object.entries({ page: undefined, after: undefined, ...changes })) {
      if (value) next.set(key, value);
      else next.delete(key);
    }
    setParams(next, { replace: true, preventScrollReset: !('page' in changes) });
  };
  const page = Number(params.get('page'));
  return {
    get: (key) => params.get(key) || undefined,
    set,
    page: Number.isSafeInteger(page) && page > 0 ? page : 1,
    setPage: (chosen) => set({ page: chosen > 1 ? String(chosen) : undefined }),
  };
}
