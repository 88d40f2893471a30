/** The token of the log-in, shared by this browser's tabs. */

import { observable } from './observable.js';

const KEY = 'downbeat-token';
const stored = (): string | undefined => localStorage.getItem(KEY) ?? undefined;

export const token = observable(stored());

token.subscribe(() => {
  const value = token.get();
  if (value === undefined) localStorage.removeItem(KEY);
  else localStorage.setItem(KEY, value);
});
window.addEventListener('storage', () => token.set(stored()));

/** Reloads, so that nothing that was read stays in memory. */
export function logOut(): void {
  token.set(undefined);
  window.location.reload();
}
