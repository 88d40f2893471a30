/** The change log's table. */

import type { Generated } from 'kysely';
import type { ChangeAction, ChangeKind } from '../../wire/changes.js';

export interface ChangeLogTables {
  change_log: {
    id: Generated<number>;
    org_id: string;
    time: number;
    actor: string;
    address: string | null;
    kind: ChangeKind;
    name: string;
    action: ChangeAction;
    revision: number | null;
    before_json: string | null;
    after_json: string | null;
  };
}
