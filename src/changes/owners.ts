/** Who manages each definition and the retention rules with `apply --owner`. */

import type { Writer } from '../common/revisions.js';
import type { OwnedResource, Ownership } from '../wire/ownership.js';

export interface OwnerStore {
  list(): Promise<Ownership[]>;
  /** All or none. Throws `Conflict` if another owner manages one of them, unless the writer forces it. */
  claim(resources: readonly OwnedResource[], writer: Writer & { owner: string }): Promise<void>;
  /** Throws `NotFound` if it has no owner. */
  disown(resource: OwnedResource, writer: Writer): Promise<void>;
}
