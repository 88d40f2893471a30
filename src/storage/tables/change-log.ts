/** The change log, and the owners of what cannot carry its owner itself. */

import type { Generated } from 'kysely';
import type { ChangeAction, ChangeKind } from '../../wire/changes.js';
import type { Ownership } from '../../wire/ownership.js';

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
  resource_owner: Ownership;
}
