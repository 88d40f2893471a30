#!/usr/bin/env node
/** The `downbeat` command. */

import { runCommandLine } from './program.js';
import { processHost } from './terminal/host.js';

await runCommandLine(process.argv.slice(2), processHost());
