/** The names that are ticked. They outlast paging, but not a change of filters, which would hide them. */

import { useState } from 'react';

export interface Selection {
  names: ReadonlySet<string>;
  mark(names: readonly string[], isSelected: boolean): void;
  /** Does nothing once the filters have changed. */
  replace(names: readonly string[]): void;
}

export function useSelection(scope: string): Selection {
  const [state, setState] = useState({ scope, names: new Set<string>() });
  if (state.scope !== scope) setState({ scope, names: new Set() });
  const replace = (names: readonly string[]): void =>
    setState((present) => (present.scope === scope ? { scope, names: new Set(names) } : present));
  const mark = (marked: readonly string[], isSelected: boolean): void =>
    replace(isSelected ? [...state.names, ...marked] : [...state.names].filter((name) => !marked.includes(name)));
  return { names: state.names, mark, replace };
}
