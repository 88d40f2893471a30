/** What the person who is logged in may do. The page hides the rest, and the server refuses it. */

import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { answer, api } from './client.js';
import { token } from './session.js';
import type { ServerInfo } from './types.js';

export type Permission = NonNullable<ServerInfo['identity']>['permissions'][number];

const fetchInfo = (): Promise<ServerInfo> => answer(api.GET('/api/info'));

/** Only the shell polls, so that a hundred buttons do not each ask. */
export function useServerInfo({ polls = false } = {}): UseQueryResult<ServerInfo> {
  return useQuery({
    queryKey: ['info', token.use()],
    queryFn: fetchInfo,
    placeholderData: (previous) => previous,
    enabled: polls,
  });
}

export function useMay(permission: Permission): boolean {
  const info = useServerInfo().data;
  return info !== undefined && (!info.authentication || (info.identity?.permissions.includes(permission) ?? false));
}

export function Allowed({ to, children }: { to: Permission; children: ReactNode }): ReactNode {
  return useMay(to) && children;
}
