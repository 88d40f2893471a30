/** The built-in engine, as the cleaner sees it. */

import type { History } from '../../retention/history.js';
import type { Database } from '../database.js';
import { BuiltInExecutions } from './built-in-executions.js';
import { BuiltInIndex } from './built-in-index.js';

export function builtInHistory(database: Database): History {
  return { index: new BuiltInIndex(database), executions: new BuiltInExecutions(database) };
}
