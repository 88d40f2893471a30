/** A schedule's last outcomes as a row of marks, the newest on the right. */

import type { ReactNode } from 'react';
import type { ScheduledRun } from '../../api/types.js';
import { explanationOf, outcomeOf } from '../../schedule-words/outcome.js';
import { formatTime } from '../../time/format.js';
import classes from './schedules.module.css';

const PLACES = Array.from({ length: 10 }, (_, place) => place);

export function OutcomeStrip({ runs }: { runs: readonly ScheduledRun[] }): ReactNode {
  const shown = runs.slice(0, PLACES.length);
  const words = shown.map((run) => outcomeOf(run).label).join(', ');
  return (
    <div className={classes.strip} role="img" aria-label={words ? `Newest first: ${words}` : 'No slot yet'}>
      {PLACES.slice(shown.length).map((place) => (
        <span key={place} />
      ))}
      {shown.toReversed().map((run) => {
        const { label, tone } = outcomeOf(run);
        const title = `${formatTime(run.scheduledTime)}: ${label}. ${explanationOf(run)}`;
        return <span key={run.executionId} data-tone={tone} title={title} />;
      })}
    </div>
  );
}
