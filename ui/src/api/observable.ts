/** A value that lives outside React, and that components can follow. */

import { useSyncExternalStore } from 'react';

export interface Observable<Value> {
  get(): Value;
  set(value: Value): void;
  subscribe(listener: () => void): () => void;
  /** A hook: the component renders again when the value changes. */
  use(): Value;
}

export function observable<Value>(initial: Value): Observable<Value> {
  let current = initial;
  const listeners = new Set<() => void>();
  const get = (): Value => current;
  const subscribe = (listener: () => void): (() => void) => {
    listeners.add(listener);
    return () => listeners.delete(listener);
  };
  const set = (value: Value): void => {
    if (value === current) return;
    current = value;
    for (const listener of listeners) listener();
  };
  const useValue = (): Value => useSyncExternalStore(subscribe, get);
  return { get, set, subscribe, use: useValue };
}
