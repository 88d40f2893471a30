/** A date and time, typed on the wall clock of a given zone. */

import { TextInput, type TextInputProps } from '@mantine/core';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { fromWallClock, toWallClock } from '../time/zones.js';

/** Holds the text itself. A time that the zone's clocks skip is refused, where it would be read as another. */
export function WallClockField({ zone, error, ...rest }: TextInputProps & { zone: string }): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const text = String(rest.value ?? '');
  const instant = fromWallClock(text, zone);
  const isSkipped = instant !== undefined && toWallClock(instant, zone).slice(0, 16) !== text.slice(0, 16);
  const problem = isSkipped ? `The clocks in ${zone} skip this time. Enter an earlier or later one.` : '';
  useEffect(() => input.current?.setCustomValidity(problem), [problem]);
  return (
    <TextInput type="datetime-local" step="any" max="9999-12-31T23:59" {...rest} ref={input} error={problem || error} />
  );
}

interface InstantFieldProps extends Omit<TextInputProps, 'value' | 'onChange'> {
  zone: string;
  value?: number;
  onChange(value: number | undefined): void;
}

/** Holds an instant, for a form whose zone cannot change. */
export function InstantField({ zone, value, onChange, ...rest }: InstantFieldProps): ReactNode {
  // What is being typed stays as it is, even where it names a time that the zone skips.
  const [typed, setTyped] = useState<{ text: string; value?: number; zone: string }>();
  const given = value === undefined ? '' : toWallClock(value, zone);
  return (
    <WallClockField
      {...rest}
      zone={zone}
      value={typed && typed.value === value && typed.zone === zone ? typed.text : given}
      onChange={({ target: { value: text } }) => {
        const instant = fromWallClock(text, zone);
        setTyped({ text, value: instant, zone });
        onChange(instant);
      }}
    />
  );
}
