/** Who asked for a change, as the change log records it. */

export interface Caller {
  /** The key id or user name; empty when credentials are off. */
  actor: string;
  /** The client's IP address; absent for library calls and for changes that Downbeat makes by itself. */
  address?: string;
}

/** For changes that no request asked for, such as an automatic pause. */
export const DOWNBEAT: Caller = { actor: 'downbeat' };

/** For a library call that names no actor. */
export const NOBODY: Caller = { actor: '' };

/** The library's methods also take just the actor's name. */
export function callerOf(given: Caller | string): Caller {
  return typeof given === 'string' ? { actor: given } : given;
}
