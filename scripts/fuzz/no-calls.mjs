/** Loaded into the fuzzed server before its own code: an HTTP task fails without a look-up or a connection. */

import { HttpCaller } from '../../dist/engine/http-call/http-caller.js';

HttpCaller.prototype.call = async () => ({ output: {}, failure: 'HTTP tasks are off while fuzzing' });
