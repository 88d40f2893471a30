/** The pauses that the ticked schedules have now, so that a bulk action can leave those of others alone. */

import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import { pauseInWords } from '../../schedule-words/state.js';
import { type Filters, fetchMatching } from './overview-query.js';
import type { Selection } from './selection.js';

const STORAGE_KEY = 'downbeat-pause-reasons';
const REMEMBERED = 20;

/** Schedules with the same reason and the same end. */
export interface PauseGroup {
  key: string;
  words: string;
  reason: string;
  hasEnd: boolean;
  /** It comes from the files of whoever manages the schedule. */
  byOwner: boolean;
  names: string[];
}

async function fetchPauses(names: ReadonlySet<string>, filters: Filters): Promise<PauseGroup[]> {
  const groups = new Map<string, PauseGroup>();
  for (const schedule of await fetchMatching({ ...filters, state: 'paused' }, Number.POSITIVE_INFINITY)) {
    if (!names.has(schedule.name)) continue;
    const { pausedReason: reason = '', pausedUntil, pausedByOwner: byOwner = false } = schedule;
    const key = JSON.stringify([reason, pausedUntil, byOwner]);
    const words = `${pauseInWords(schedule) || 'No reason given'}${byOwner ? " · From its owner's files" : ''}`;
    const group = groups.get(key) ?? { key, words, reason, hasEnd: pausedUntil !== undefined, byOwner, names: [] };
    group.names.push(schedule.name);
    groups.set(key, group);
  }
  return [...groups.values()];
}

/** Read when the dialog opens, and not again, so that the choices do not change under the user's hand. */
export function usePauses({ names }: Selection, filters: Filters): UseQueryResult<PauseGroup[]> {
  return useQuery({
    queryKey: ['pauses', [...names]],
    queryFn: () => fetchPauses(names, filters),
    gcTime: 0,
    staleTime: 'static',
    refetchInterval: false,
  });
}

const ownReasons = (): string[] => localStorage.getItem(STORAGE_KEY)?.split('\n') ?? [];

export function rememberOwnPause(reason = ''): void {
  localStorage.setItem(STORAGE_KEY, [reason, ...ownReasons()].slice(0, REMEMBERED).join('\n'));
}

/** The key of the latest bulk pause made in this browser that is among them, or else of the pause without a reason. */
export function ownPauses(groups: readonly PauseGroup[]): string[] {
  const [own] = [...ownReasons(), ''].flatMap((reason) =>
    groups.filter((group) => group.reason === reason && !group.hasEnd && !group.byOwner),
  );
  return own ? [own.key] : [];
}
