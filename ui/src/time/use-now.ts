/** The present, by the server's clock. One timer moves every countdown on the page. */

import { serverNow } from '../api/connection.js';
import { observable } from '../api/observable.js';
import { SECOND } from './format.js';

const tick = observable(0);
setInterval(() => tick.set(tick.get() + 1), SECOND);

export function useNow(): number {
  tick.use();
  return serverNow();
}
