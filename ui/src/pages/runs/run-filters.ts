/** The filters of a list of runs. They are in the address, under the names that the API uses. */

import type { RunsQuery } from '../../api/runs.js';
import { useQueryString } from '../../components/use-query-string.js';
import { isOutcome, type Outcome } from '../../schedule-words/outcome.js';

const PAGE_SIZE = 50;

export interface RunFilters {
  outcomes: Outcome[];
  from: number | undefined;
  to: number | undefined;
  /** These filters and the page, for the API. */
  query: RunsQuery;
}

/** Epoch milliseconds or ISO 8601. */
function instantIn(text: string | undefined): number | undefined {
  const time = new Date(/^\d+$/.test(text ?? '') ? Number(text) : (text ?? '')).getTime();
  return Number.isNaN(time) ? undefined : time;
}

export function useRunFilters(): RunFilters {
  const { get } = useQueryString();
  return {
    outcomes: (get('outcome') ?? '').split(',').filter(isOutcome),
    from: instantIn(get('from')),
    to: instantIn(get('to')),
    // The server gets the text as it is, so that it reports a mistake in the address.
    query: { outcome: get('outcome'), from: get('from'), to: get('to'), after: get('after'), size: PAGE_SIZE },
  };
}

export const instantText = (time: number | undefined): string | undefined =>
  time === undefined ? undefined : new Date(time).toISOString();
