/** A search box that reports its text, trimmed, once typing rests. `/` moves to it. */

import { TextInput } from '@mantine/core';
import { useDebouncedCallback, useHotkeys } from '@mantine/hooks';
import { Search } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';

interface SearchFieldProps {
  label: string;
  value: string | undefined;
  onChange(value: string): void;
}

export function SearchField({ label, value = '', onChange }: SearchFieldProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const [typed, setTyped] = useState<string>();
  const reported = useRef<string>(undefined);
  const report = useDebouncedCallback((text: string) => {
    reported.current = text;
    onChange(text);
  }, 200);
  useHotkeys([['/', () => input.current?.focus()]]);
  // What is typed stays as it is, spaces included, until the value is changed from elsewhere.
  const [shown, setShown] = useState(value);
  if (shown !== value) {
    setShown(value);
    if (value !== reported.current) setTyped(undefined);
  }
  return (
    <TextInput
      ref={input}
      type="search"
      aria-label={label}
      placeholder={label}
      leftSection={<Search size={15} />}
      flex="2 1 14rem"
      maxLength={255}
      value={typed ?? value}
      onChange={({ target }) => {
        setTyped(target.value);
        report(target.value.trim());
      }}
    />
  );
}
