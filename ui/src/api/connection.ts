/** What each reply tells of the server: that it is there, and what its clock says. */

import { observable } from './observable.js';

/** The Date header is cut to the second, so a smaller difference says nothing. */
const NOTICEABLE_SKEW = 5000;

export const reachable = observable(true);

let skew = 0;

export function noteServerTime(response: Response): void {
  const difference = Date.parse(response.headers.get('date') ?? '') - Date.now();
  skew = Math.abs(difference) > NOTICEABLE_SKEW ? difference : 0;
}

/** Countdowns hold even when the viewer's clock is wrong. */
export function serverNow(): number {
  return Date.now() + skew;
}
