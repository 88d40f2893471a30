/** What `downbeat doctor` checks of the cleaner. */

import { SECOND } from '../common/clock.js';
import { type Diagnosis, ok, warning } from '../common/diagnosis.js';
import type { Lock } from '../locks/lock.js';
import type { ObjectStore } from '../retention/archive/object-store.js';
import type { Database } from '../storage/database.js';

const LOCK_TYPE = 'conductor.workflow-history-cleanup.lock-type';

/** Takes a lock of its own name, so that a pass is neither delayed nor in the way. */
export function lockDiagnosis(lock: Lock, lockType: string, { dialect }: Database): Diagnosis {
  return {
    name: 'Lock',
    remedy: `Check that the server behind the ${lockType} lock is up and accepts writes, or change ${LOCK_TYPE}.`,
    async examine() {
      const lease = await lock.acquireLock('doctor', 10 * SECOND);
      if (!lease) return warning('Not checked, because another doctor is checking it', 'Try again in 10 seconds.');
      await lease.release();
      return dialect === 'postgres' && ['local', 'noop'].includes(lockType)
        ? warning(`The ${lockType} lock does not keep two nodes from cleaning at once`, `Set ${LOCK_TYPE}=database.`)
        : ok(`The ${lockType} lock was taken and released`);
    },
  };
}

export function archiveDiagnosis(store: ObjectStore | undefined): Diagnosis {
  return {
    name: 'Archive',
    remedy: `Let Downbeat write to ${store?.root}. Until it can, nothing is deleted.`,
    async examine() {
      await store?.check();
      return ok(store ? `${store.root} can be written` : 'None is set, so no copy is kept of deleted workflows');
    },
  };
}
