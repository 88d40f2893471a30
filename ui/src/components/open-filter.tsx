/** A filter that suggests known values, and also accepts any other. */

import { Select } from '@mantine/core';
import { type ReactNode, useState } from 'react';

export const filterLook = {
  flex: '1 1 6rem',
  clearable: true,
  comboboxProps: { width: 'max-content', position: 'bottom-start' },
} as const;

interface OpenFilterProps {
  label: string;
  known: readonly string[];
  value: string | undefined;
  onChange(value: string | null): void;
}

/** Offers what is typed as well: a schedule may name a workflow that is not registered. */
export function OpenFilter({ label, known, value, onChange }: OpenFilterProps): ReactNode {
  const [typed, setTyped] = useState('');
  return (
    <Select
      {...filterLook}
      aria-label={label}
      placeholder={label}
      searchable
      limit={100}
      nothingFoundMessage="None yet"
      data={[...new Set([...known, value ?? '', typed])].filter(Boolean)}
      onSearchChange={setTyped}
      value={value ?? null}
      onChange={onChange}
    />
  );
}
