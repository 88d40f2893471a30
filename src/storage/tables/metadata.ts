/** The table of workflow and task definitions. */

import type { RevisedEntry } from '../../engine/metadata/definition-store.js';

export interface MetadataTables {
  definition: RevisedEntry;
}
