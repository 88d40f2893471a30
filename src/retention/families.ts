/** Sorts workflows into families by their parents. */

import type { Family, Member } from './history.js';

function childrenByParent(members: Iterable<Member>): Map<string, Member[]> {
  const children = new Map<string, Member[]>();
  for (const member of members) {
    if (member.parentId === undefined) continue;
    const siblings = children.get(member.parentId);
    if (siblings) siblings.push(member);
    else children.set(member.parentId, [member]);
  }
  return children;
}

function descendFrom(top: Member, children: ReadonlyMap<string, readonly Member[]>): Family {
  const family: [Member, ...Member[]] = [top];
  for (const member of family) for (const child of children.get(member.workflowId) ?? []) family.push(child);
  return family;
}

/** One whose parent is not among them is a root. Workflows that are their own ancestors are in no family. */
export function familiesOf(members: ReadonlyMap<string, Member>): Family[] {
  const children = childrenByParent(members.values());
  const roots = [...members.values()].filter(({ parentId }) => parentId === undefined || !members.has(parentId));
  return roots.map((root) => descendFrom(root, children));
}

/** One member of a family, with its descendants. */
export function branchOf(family: Family, top: Member): Family {
  return descendFrom(top, childrenByParent(family));
}

export function idsOf(members: readonly Member[]): string[] {
  return members.map(({ workflowId }) => workflowId);
}

export type MemberState = Pick<Member, 'revision' | 'status' | 'endTime' | 'indexOnly'>;

export function isUnchanged(read: Member, current: MemberState | undefined): boolean {
  return current?.revision === read.revision && current.status === read.status && current.endTime === read.endTime;
}

/** Whether a finished run still counts for `keepLatest` as it did when it was read. */
export function isStillFinished(read: Member, current: MemberState | undefined): boolean {
  return current?.status === read.status && current.endTime >= read.endTime && !current.indexOnly;
}
