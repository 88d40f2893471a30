/** A filter that suggests known values, and also accepts any other. Enter applies what is typed. */

import { Select } from '@mantine/core';
import { type ReactNode, useState } from 'react';
import { bestMatchFirst } from './suggest-field.js';

export const filterLook = {
  flex: '1 1 6rem',
  clearable: true,
  comboboxProps: { width: 'max-content', position: 'bottom-start' },
} as const;

interface OpenFilterProps {
  label: string;
  known: readonly string[];
  value: string | undefined;
  /** Cleans what is typed. By default it is trimmed. */
  tidy?(typed: string): string;
  onChange(value: string | null): void;
}

/** Offers what is typed as well: a schedule may name a workflow that is not registered. */
export function OpenFilter({
  label,
  known,
  value,
  tidy = (text) => text.trim(),
  onChange,
}: OpenFilterProps): ReactNode {
  const [typed, setTyped] = useState('');
  const wanted = known.includes(typed) ? typed : tidy(typed);
  return (
    <Select
      {...filterLook}
      aria-label={label}
      placeholder={label}
      searchable
      limit={100}
      nothingFoundMessage="None yet"
      data={[...new Set([...known, value ?? '', wanted])].filter(Boolean)}
      filter={(input) => bestMatchFirst({ ...input, search: tidy(input.search) })}
      allowDeselect={false}
      onKeyDown={({ key, currentTarget }) => {
        if (key === 'Enter' && !currentTarget.getAttribute('aria-activedescendant')) onChange(wanted || null);
      }}
      onSearchChange={setTyped}
      value={value ?? null}
      onChange={onChange}
    />
  );
}
