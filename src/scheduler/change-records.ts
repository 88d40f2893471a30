/** What a scheduler transaction needs in order to give changes a revision and record them. */

import type { Change } from '../common/changes.js';
import type { Tag } from '../wire/schedule.js';

export interface ChangeRecords {
  record(changes: readonly Change[]): Promise<void>;
  /** The revision at which each name was deleted, if the change log still has it. */
  lastRevisions(orgId: string, kind: 'schedule' | 'calendar', names: readonly string[]): Promise<Map<string, number>>;
  tagsOf(orgId: string, names: readonly string[]): Promise<Map<string, Tag[]>>;
  /** Replaces the tags of each schedule that is named. */
  saveTags(orgId: string, tags: ReadonlyMap<string, readonly Tag[]>): Promise<void>;
}
