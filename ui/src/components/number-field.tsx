/** Fields for numbers and durations. Each shows what it has read, and blocks its form while the text cannot be read. */

import { Text, TextInput, type TextInputProps } from '@mantine/core';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { durationInWords, type Reading, readDuration, readNumber, type TimeUnit } from './typed-numbers.js';

interface FieldProps extends Omit<TextInputProps, 'value' | 'defaultValue' | 'onChange' | 'min' | 'max'> {
  /** Empty text means unset, as in `form.getInputProps`. */
  value?: number | string;
  onChange(value: number | ''): void;
  /** 0 by default. */
  min?: number;
  max?: number;
}

const grouped = (value: number): string => value.toLocaleString('en', { maximumFractionDigits: 6 });

/** For whole numbers. `meaning` puts the value into words, such as "The latest 10 stay". */
export function NumberField({ meaning, ...props }: FieldProps & { meaning?(value: number): string }): ReactNode {
  const read = (text: string): Reading => {
    const reading = readNumber(text);
    return 'value' in reading && !Number.isSafeInteger(reading.value) ? { problem: 'Enter a whole number.' } : reading;
  };
  return <ReadingField inputMode="numeric" {...props} read={read} limit={grouped} meaning={meaning} />;
}

/** The value, `min`, `max` and a bare number are in `unit`s. "90 min", "2 weeks" and "1 year" are read too. */
export function DurationField({ unit, ...props }: FieldProps & { unit: TimeUnit }): ReactNode {
  const inWords = (value: number): string => durationInWords(value, unit);
  const meaning = (value: number): string => {
    const plain = `${grouped(value)} ${unit}${value === 1 ? '' : 's'}`;
    return plain === inWords(value) ? plain : `${plain}, which is ${inWords(value)}`;
  };
  return <ReadingField {...props} read={(text) => readDuration(text, unit)} limit={inWords} meaning={meaning} />;
}

interface ReadingFieldProps extends FieldProps {
  read(text: string): Reading;
  /** The text for a value that was not typed. */
  show?(value: number): string;
  limit(value: number): string;
  meaning?(value: number): string;
}

export function ReadingField(props: ReadingFieldProps): ReactNode {
  const { value = '', onChange, min = 0, max = Number.MAX_SAFE_INTEGER, error, ...more } = props;
  const { read, show = String, limit, meaning, ...rest } = more;
  const input = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState<{ text: string; value: number | string; problem?: string }>();
  const { text, problem } =
    typed?.value === value ? typed : { text: value === '' ? '' : show(Number(value)), problem: undefined };
  useEffect(() => input.current?.setCustomValidity(problem ?? ''), [problem]);

  const check = (given: string): Reading | { value: '' } => {
    if (given.trim() === '') return { value: '' };
    const reading = read(given);
    if ('problem' in reading) return reading;
    if (reading.value < min) return { problem: `Enter at least ${limit(min)}.` };
    return reading.value > max ? { problem: `Enter at most ${limit(max)}.` } : reading;
  };
  const type = (given: string): void => {
    const reading = check(given);
    setTyped({ text: given, value, ...reading });
    if ('value' in reading) onChange(reading.value);
  };
  const inWords = problem === undefined && value !== '' ? meaning?.(Number(value)) : undefined;
  return (
    <TextInput
      autoComplete="off"
      {...rest}
      ref={input}
      value={text}
      error={problem ?? error}
      onChange={(event) => type(event.target.value)}
      inputContainer={(field) => (
        <>
          {field}
          <Text size="xs" c="dimmed" mt={inWords ? 4 : 0} aria-live="polite">
            {inWords}
          </Text>
        </>
      )}
    />
  );
}
