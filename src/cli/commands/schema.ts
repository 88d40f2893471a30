/** `downbeat schema`. */

import type { Command } from 'commander';
import { act, withExamples } from '../action.js';
import { applyFileSchema } from '../resources/json-schema.js';
import { jsonLines } from '../resources/write.js';
import type { Host } from '../terminal/host.js';

export function define(command: Command, host: Host): void {
  withExamples(command, 'schema > downbeat.schema.json');
  act(command, host, (terminal) => terminal.lines(jsonLines(applyFileSchema())));
}
