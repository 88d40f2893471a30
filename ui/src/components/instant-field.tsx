/** A date and time, typed on the wall clock of a given zone and held as an instant. */

import { TextInput, type TextInputProps } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { fromWallClock, toWallClock } from '../time/zones.js';

interface InstantFieldProps extends Omit<TextInputProps, 'value' | 'onChange'> {
  zone: string;
  value?: number;
  onChange(value: number | undefined): void;
}

export function InstantField({ zone, value, onChange, ...rest }: InstantFieldProps): ReactNode {
  // What is being typed stays as it is, even where it names a time that the zone skips.
  const [typed, setTyped] = useState<{ text: string; value?: number; zone: string }>();
  const given = value === undefined ? '' : toWallClock(value, zone);
  return (
    <TextInput
      type="datetime-local"
      step="any"
      max="9999-12-31T23:59"
      {...rest}
      value={typed && typed.value === value && typed.zone === zone ? typed.text : given}
      onChange={({ target: { value: text } }) => {
        const instant = fromWallClock(text, zone);
        setTyped({ text, value: instant, zone });
        onChange(instant);
      }}
    />
  );
}
