/** The migrations that make each format from the one before. A released format never changes. */

import { engineStatements } from './1/engine.js';
import { metadataStatements } from './1/metadata.js';
import { retentionStatements } from './1/retention.js';
import { schedulerStatements } from './1/scheduler.js';
import { format2 } from './2/index.js';
import { type Migration, statements } from './steps.js';

const format1: Migration = (dialect) => [
  statements(
    'tables',
    ...[schedulerStatements, metadataStatements, engineStatements, retentionStatements].flatMap((of) => of(dialect)),
  ),
];

export const FORMATS: readonly (readonly Migration[])[] = [[format1], format2];

export const FORMAT_VERSION = FORMATS.length;

/** The name under which the format is stored in the metadata table. */
export const FORMAT_KEY = 'format-version';

export function newerFormatMessage(found: number): string {
  return `The database was written by a newer Downbeat (format ${found}; this one reads up to ${FORMAT_VERSION}). Upgrade Downbeat.`;
}
