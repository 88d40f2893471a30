/** A schedule's last outcomes as a row of marks, the newest on the right. */

import type { ReactNode } from 'react';
import type { SlotRecord } from '../../api/types.js';
import { explanationOf, keyOfRecord, outcomeOf } from '../../schedule-words/outcome.js';
import { formatTime } from '../../time/format.js';
import classes from './schedules.module.css';

const PLACES = Array.from({ length: 10 }, (_, place) => place);

export function OutcomeStrip({ records }: { records: readonly SlotRecord[] }): ReactNode {
  const shown = records.slice(0, PLACES.length);
  const words = shown.map((record) => outcomeOf(record).label).join(', ');
  return (
    <div className={classes.strip} role="img" aria-label={words ? `Newest first: ${words}` : 'No slot yet'}>
      {PLACES.slice(shown.length).map((place) => (
        <span key={place} />
      ))}
      {shown.toReversed().map((record) => {
        const { label, tone } = outcomeOf(record);
        const title = `${formatTime(record.scheduledTime)}: ${label}. ${explanationOf(record)}`;
        return <span key={keyOfRecord(record)} data-tone={tone} title={title} />;
      })}
    </div>
  );
}
