/** Shows what the storage code logs, such as the steps of a migration, on standard error. */

import type { Log } from '../../../common/log.js';
import type { Terminal } from '../../terminal/terminal.js';

export function logTo(terminal: Terminal): Log {
  const line = (fields: object, message: string): string =>
    [message, ...Object.entries(fields).map(([name, value]) => `${name}=${value}`)].join(' ');
  const warn = (fields: object, message: string): void => terminal.warn(line(fields, message));
  return { debug() {}, info: (fields, message) => terminal.note(line(fields, message)), warn, error: warn };
}
