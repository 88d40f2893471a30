/** A text field with suggestions. Enter takes the highlighted suggestion, and never submits the form. */

import { Autocomplete, type AutocompleteProps, type ComboboxLikeProps } from '@mantine/core';
import type { ReactNode } from 'react';

/** The exact name comes first, so that Enter never replaces it with a longer one. */
export const bestMatchFirst: NonNullable<ComboboxLikeProps['filter']> = ({ options, search, limit }) => {
  const typed = search.trim();
  const rankOf = (label: string): number => (label === typed ? -1 : label.toLowerCase().indexOf(typed.toLowerCase()));
  return options
    .flatMap((option) =>
      'label' in option && option.label.toLowerCase().includes(typed.toLowerCase()) ? [option] : [],
    )
    .toSorted((a, b) => rankOf(a.label) - rankOf(b.label))
    .slice(0, limit);
};

export function SuggestField(props: AutocompleteProps): ReactNode {
  return (
    <Autocomplete
      filter={bestMatchFirst}
      selectFirstOptionOnChange
      onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
      {...props}
    />
  );
}
