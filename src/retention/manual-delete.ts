/** Deletes on request, at any age: a workflow with its descendants, by the same way as the cleaner. */

import type { Caller } from '../common/caller.js';
import { Conflict, NotFound, Refusal } from '../common/errors.js';
import type { BulkReply } from '../wire/replies.js';
import { branchesOf } from './branches.js';
import type { ExecutionDAOFacade } from './history.js';
import { heldObstacle, type Obstacle } from './obstacles.js';
import type { Remover } from './remover.js';
import type { HoldStore } from './stores.js';

export const workflowNotFound = (workflowId: string): NotFound => new NotFound(`Workflow '${workflowId}' not found`);

/** A fault of the store or of the attached server, which the caller can do nothing about. */
export const unreadable = (message: string): Refusal => new Refusal(502, message);

function refusalFor({ reason, message }: Obstacle): Refusal {
  if (reason === 'failed') return unreadable(`The workflow could not be deleted: ${message}`);
  return new Conflict(reason === 'held' ? `${message}; release the hold first` : `${message}; try again`);
}

/** By workflow id: undefined for one that was deleted. An id without an entry was not found. */
type Results = Map<string, Refusal | undefined>;

export class ManualDelete {
  constructor(
    private readonly executions: ExecutionDAOFacade,
    private readonly remover: Remover,
    private readonly holds: HoldStore,
  ) {}

  async removeOne(workflowId: string, caller: Caller): Promise<void> {
    const refusal = refusalOf(workflowId, await this.remove([workflowId], caller));
    if (refusal) throw refusal;
  }

  async removeMany(workflowIds: readonly string[], caller: Caller): Promise<BulkReply> {
    const ids = [...new Set(workflowIds)];
    const results = await this.remove(ids, caller);
    const refused = ids.flatMap((id) => {
      const refusal = refusalOf(id, results);
      return refusal ? [[id, refusal.message]] : [];
    });
    return {
      bulkSuccessfulResults: ids.filter((id) => !refusalOf(id, results)),
      bulkErrorResults: Object.fromEntries(refused),
    };
  }

  /** For a caller who would change the workflow on the way to deleting it. */
  async refuseIfHeld(workflowId: string): Promise<void> {
    const reading = await this.executions.readFamilies([workflowId]);
    if (reading.unreadable[0]) throw unreadable(reading.unreadable[0].message);
    const family = reading.families.flat();
    const held = heldObstacle(family, await this.holds.heldAmong(family));
    if (held) throw refusalFor(held);
  }

  private async remove(ids: readonly string[], caller: Caller): Promise<Results> {
    const reading = await this.executions.readFamilies(ids);
    const results: Results = new Map(reading.unreadable.map((one) => [one.workflowId, unreadable(one.message)]));
    const held = await this.holds.heldAmong(reading.families.flat());
    const asked = new Set(ids);
    const { removals, refused } = branchesOf(reading.families, ({ workflowId }) => asked.has(workflowId), held);
    for (const { workflowId, message } of refused) results.set(workflowId, new Conflict(message));
    for await (const { members, deleted, obstacle } of this.remover.remove(removals, { by: 'request', ...caller })) {
      const refusal = obstacle && refusalFor(obstacle);
      for (const { workflowId } of members) results.set(workflowId, refusal);
      for (const { workflowId } of deleted) results.set(workflowId, undefined);
    }
    return results;
  }
}

function refusalOf(workflowId: string, results: Results): Refusal | undefined {
  return results.has(workflowId) ? results.get(workflowId) : workflowNotFound(workflowId);
}
