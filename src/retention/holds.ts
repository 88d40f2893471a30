/** Places and releases holds. A hold that has been answered protects; one that came too late is refused as not found. */

import { type Caller, DOWNBEAT } from '../common/caller.js';
import type { Clock } from '../common/clock.js';
import { NotFound } from '../common/errors.js';
import type { Hold } from '../wire/retention.js';
import type { ExecutionDAOFacade, Member } from './history.js';
import { unreadable, workflowNotFound } from './manual-delete.js';
import type { HoldStore } from './stores.js';

export class Holds {
  constructor(
    private readonly store: HoldStore,
    private readonly executions: ExecutionDAOFacade,
    private readonly clock: Clock,
  ) {}

  list(start: number, size: number): Promise<Hold[]> {
    return this.store.list(start, size);
  }

  async place(workflowId: string, reason: string, caller: Caller): Promise<Hold> {
    const member = await this.find(workflowId);
    if (!member) throw workflowNotFound(workflowId);
    const { workflowName } = member;
    const hold = await this.store.place(
      {
        workflowId,
        workflowName,
        reason,
        createTime: this.clock.now(),
        createdBy: caller.actor,
      },
      caller,
    );
    if (!hold) throw new NotFound(`Workflow '${workflowId}' is being deleted`);
    // A removal may have come and gone between the first look and the hold; none can come after.
    if (await this.find(workflowId)) return hold;
    await this.store.release(workflowId, DOWNBEAT);
    throw workflowNotFound(workflowId);
  }

  async release(workflowId: string, caller: Caller): Promise<void> {
    if (!(await this.store.release(workflowId, caller))) {
      throw new NotFound(`Workflow '${workflowId}' has no hold of its own. A named hold is released by its name`);
    }
  }

  private async find(workflowId: string): Promise<Member | undefined> {
    const reading = await this.executions.readFamilies([workflowId]);
    if (reading.unreadable[0]) throw unreadable(reading.unreadable[0].message);
    return reading.families.flat().find((member) => member.workflowId === workflowId);
  }
}
