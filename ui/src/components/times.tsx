/** An instant on the page: as a date and time, or as a distance from now that keeps itself up to date. */

import type { ReactNode } from 'react';
import { formatSpan, formatTime, SECOND } from '../time/format.js';
import { useNow } from '../time/use-now.js';
import { VIEWER_ZONE } from '../time/zones.js';

export function Time({ at, zone }: { at: number; zone?: string }): ReactNode {
  const iso = new Date(at).toISOString();
  return (
    <time dateTime={iso} title={iso} className="nowrap">
      {formatTime(at, zone)}
    </time>
  );
}

/** For a time whose zone no heading names. */
export function ZonedTime({ at, zone = VIEWER_ZONE }: { at: number; zone?: string }): ReactNode {
  return (
    <>
      <Time at={at} zone={zone} /> ({zone})
    </>
  );
}

export function Ago({ at }: { at: number }): ReactNode {
  const since = useNow() - at;
  return (
    <time dateTime={new Date(at).toISOString()} className="nowrap">
      {since < SECOND ? 'just now' : `${formatSpan(since)} ago`}
    </time>
  );
}

/** Longer than a view waits before it asks again, so that a punctual slot never looks overdue. */
const GRACE = 10 * SECOND;

export function Countdown({ to }: { to: number }): ReactNode {
  const left = to - useNow();
  const passed = left > -GRACE ? 'now' : `due ${formatSpan(-left)} ago`;
  return (
    <time dateTime={new Date(to).toISOString()} className="nowrap">
      {left > 0 ? `in ${formatSpan(Math.ceil(left / SECOND) * SECOND)}` : passed}
    </time>
  );
}
