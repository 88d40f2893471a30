/** The programs that render the Helm chart and run its container. Each is undefined when it cannot be used. */

import { homedir } from 'node:os';
import { join } from 'node:path';
import { findProgram } from './program.mjs';

export const helm = findProgram('helm', [join(homedir(), '.cache/downbeat/helm/bin')]);
/** Only root can change to the pod's user. */
export const bubblewrap = process.getuid?.() === 0 ? findProgram('bwrap') : undefined;
