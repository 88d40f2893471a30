/** The token of the log-in, shared by this browser's tabs. */

import { basePath } from './base-path.js';
import { observable } from './observable.js';

const KEY = `downbeat-token${basePath}`;
const stored = (): string | undefined => localStorage.getItem(KEY) ?? undefined;

export const token = observable(stored());

token.subscribe(() => {
  const value = token.get();
  if (value === undefined) localStorage.removeItem(KEY);
  else localStorage.setItem(KEY, value);
});
window.addEventListener('storage', () => token.set(stored()));
