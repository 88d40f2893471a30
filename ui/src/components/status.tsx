/** A state as a word and a colour, never as a colour alone. */

import type { ReactNode } from 'react';
import classes from './components.module.css';

export type Tone = 'good' | 'bad' | 'warn' | 'busy' | 'quiet';

export interface Verdict {
  label: string;
  tone: Tone;
}

export function Status({ label, tone }: Verdict): ReactNode {
  return (
    <span className={classes.status} data-tone={tone}>
      {label}
    </span>
  );
}

const TONES: Record<string, Tone> = {
  COMPLETED: 'good',
  RUNNING: 'busy',
  IN_PROGRESS: 'busy',
  SCHEDULED: 'busy',
  PAUSED: 'warn',
  PARTIAL: 'warn',
  COMPLETED_WITH_ERRORS: 'warn',
  TERMINATED: 'warn',
  FAILED: 'bad',
  FAILED_WITH_TERMINAL_ERROR: 'bad',
  TIMED_OUT: 'bad',
};

/** `TIMED_OUT` becomes `Timed out`. */
export function inWords(constant: string): string {
  return constant.charAt(0).toUpperCase() + constant.slice(1).toLowerCase().replaceAll(/[_-]/g, ' ');
}

/** For the status of a workflow, a task or a pass. */
export function verdictOf(status: string): Verdict {
  return { label: inWords(status), tone: TONES[status.toUpperCase()] ?? 'quiet' };
}
