/** Records the slots since a restored backup as missed, in batches, while all firing is paused. */

import { BATCH_BYTES } from '../../common/batches.js';
import { giveWay } from '../../common/give-way.js';
import type { Work } from '../due-queue.js';
import { groupByKey, keyOf } from '../model.js';
import { planAfterRestore } from '../plan/after-restore.js';
import type { Context } from './context.js';

const BATCH = { rows: 200, bytes: BATCH_BYTES };
const WORK: Work[] = ['punctual', 'backlog', 'admission'];

/** Returns how many schedules had such slots. If it is interrupted, it can be run again. */
export async function skipSinceBackup({ planner, clock }: Context): Promise<number> {
  const [until, affected] = [clock.now(), new Set<string>()];
  for (const work of WORK) {
    const seen = new Set<string>();
    for (let before = -1; seen.size > before; await giveWay()) {
      before = seen.size;
      const { plans, result: taken } = await planner.commit({
        purpose: 'request',
        lock: (tx) => tx.lockDue(work, until, BATCH),
        async decide({ entries, unreadable }, context, tx) {
          const open = groupByKey(await tx.openRows(entries));
          const plans = entries.map((entry) => planAfterRestore(entry, context, open.get(keyOf(entry)) ?? []));
          return { plans, result: [...entries, ...unreadable].map(keyOf) };
        },
      });
      for (const key of taken) seen.add(key);
      for (const { after, newSkips } of plans) if (newSkips.length > 0) affected.add(keyOf(after));
    }
  }
  return affected.size;
}
