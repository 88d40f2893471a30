/** Conditional writes and ownership, for everything that has a revision. Check both under the lock that the write takes. */

import type { Caller } from './caller.js';
import { Conflict, NotFound, Refusal } from './errors.js';

/** The revision of something that does not exist. */
export const NO_REVISION = 0;

/** As in the HTTP headers: `any` is `*`. */
export type RevisionList = 'any' | readonly number[];

export interface Writer extends Caller {
  /** Write only if the current revision is one of these. */
  ifMatch?: RevisionList;
  /** Write only if it is none of these. */
  ifNoneMatch?: RevisionList;
  /** The name under which `apply --owner` manages what is written. */
  owner?: string;
  /** Takes it over from another owner. */
  force?: boolean;
}

export class PreconditionFailed extends Refusal {
  constructor(message: string) {
    super(412, message);
  }
}

/** What was saved before revisions existed is at its first. */
export function revisionOf(stored: { revision?: number; unreadable?: string } | undefined): number {
  return stored ? (stored.revision ?? 1) : NO_REVISION;
}

export function revised<Stored extends { revision?: number }>(stored: Stored): Stored & { revision: number } {
  return { ...stored, revision: revisionOf(stored) };
}

export function unrevised<Stored extends { revision?: number }>({
  revision: _,
  ...rest
}: Stored): Omit<Stored, 'revision'> {
  return rest;
}

/** `subject` begins a sentence: "Schedule 'nightly'". */
export function checkRevision(subject: string, current: number, { ifMatch, ifNoneMatch }: Writer): void {
  const isIn = (list: RevisionList): boolean => (list === 'any' ? current !== NO_REVISION : list.includes(current));
  if (ifMatch && !isIn(ifMatch)) {
    throw new PreconditionFailed(
      current === NO_REVISION
        ? `${subject} does not exist. It may have been deleted since you read it.`
        : `${subject} has changed since you read it, and is now at revision ${current}. Read it again and repeat your change.`,
    );
  }
  if (ifNoneMatch && isIn(ifNoneMatch)) throw new PreconditionFailed(`${subject} already exists.`);
}

/** Who manages it after the write. A write that names no owner keeps the current one. */
export function ownerAfter(subject: string, current: string | undefined, { owner, force }: Writer): string | undefined {
  if (owner === undefined || current === undefined || owner === current || force) return owner ?? current;
  throw new Conflict(`${subject} is managed by '${current}', not by '${owner}'. Pass force=true to take it over.`);
}

export const hasNoOwner = (subject: string): NotFound => new NotFound(`${subject} has no owner`);
