/** Decides which workflows go when some members of a family are asked for by id. Pure. */

import { branchOf } from './families.js';
import type { Family, Member, Removal } from './history.js';
import { heldObstacle } from './obstacles.js';
import { isFinished } from './rules.js';
import type { HoldsByWorkflow } from './stores.js';

export interface Branches {
  /** Each is an asked member with its descendants. None lies within another. */
  removals: Removal[];
  refused: { workflowId: string; reason: 'running' | 'held'; message: string }[];
}

export function branchesOf(
  families: readonly Family[],
  isAsked: (member: Member) => boolean,
  held: HoldsByWorkflow,
): Branches {
  const branches: Branches = { removals: [], refused: [] };
  for (const family of families) {
    const hold = heldObstacle(family, held);
    const taken = new Set<Member>();
    for (const member of family) {
      if (!isAsked(member) || taken.has(member)) continue;
      const [{ workflowId }, members] = [member, branchOf(family, member)];
      const running = members.find(({ status }) => !isFinished(status));
      if (running) {
        const message = `Workflow ${running.workflowId} is ${running.status}; terminate it before deleting`;
        branches.refused.push({ workflowId, reason: 'running', message });
      } else if (hold) {
        branches.refused.push({ workflowId, reason: 'held', message: `${hold.message}; release the hold first` });
      } else {
        for (const one of members) taken.add(one);
        branches.removals.push({ members, family });
      }
    }
  }
  return branches;
}
