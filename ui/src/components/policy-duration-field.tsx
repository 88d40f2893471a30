/** A duration of a policy, held as the server writes it (`1h30m`). It needs a unit, since none is obvious. */

import type { TextInputProps } from '@mantine/core';
import type { ReactNode } from 'react';
import { parseDuration } from '../../../src/common/duration.js';
import { SECOND } from '../time/format.js';
import { ReadingField } from './number-field.js';
import { durationInWords, type Reading, readDuration } from './typed-numbers.js';

interface PolicyDurationProps extends Omit<TextInputProps, 'value' | 'defaultValue' | 'onChange' | 'min' | 'max'> {
  value?: string;
  onChange(value: string): void;
}

const inWords = (ms: number): string => durationInWords(ms / SECOND, 'second');

/** A stored number is milliseconds. */
export const storedDurationInWords = (stored: string | number): string => inWords(parseDuration(String(stored)) ?? 0);

function serverText(ms: number): string {
  let rest = ms;
  const parts = Object.entries({ d: 86_400_000, h: 3_600_000, m: 60_000, s: SECOND, ms: 1 }).map(([unit, size]) => {
    const count = Math.floor(rest / size);
    rest -= count * size;
    return count > 0 ? count + unit : '';
  });
  return parts.join('');
}

function read(text: string): Reading {
  const typed = text.trim();
  if (/^[\d., ]+$/.test(typed)) return { problem: `Add a unit, such as ${typed} minutes or ${typed} hours.` };
  const reading = readDuration(typed, 'second');
  if ('value' in reading) return { value: Math.round(reading.value * SECOND) };
  const ms = /^p|ms$/i.test(typed) ? parseDuration(typed) : undefined;
  if (ms !== undefined) return { value: ms };
  return /^\d/.test(typed) && !reading.problem.startsWith('Enter a number of')
    ? reading
    : { problem: 'Enter a duration, such as 90 seconds, 2 hours or 7 days.' };
}

export function PolicyDurationField({ value = '', onChange, ...rest }: PolicyDurationProps): ReactNode {
  return (
    <ReadingField
      {...rest}
      min={SECOND}
      value={parseDuration(value) ?? ''}
      onChange={(ms) => onChange(ms === '' ? '' : serverText(ms))}
      read={read}
      show={serverText}
      limit={inWords}
      meaning={inWords}
    />
  );
}
