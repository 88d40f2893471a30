/** Sets V8's garbage collector for a command that keeps many parsed resources. It affects only memory and time. */

import { setFlagsFromString } from 'node:v8';

export function keepHeapSmall(): void {
  // V8 would see the resources survive, and then allocate the parsers' garbage in its old generation too.
  setFlagsFromString('--no-allocation-site-pretenuring');
  // By default the heap may grow to four times its live size between collections.
  setFlagsFromString('--heap-growing-percent=150');
}
