/** Where definitions are kept: a set of entries, each stamped with the revision that last changed it. */

import type { Caller } from '../../common/caller.js';

export type DefinitionKind = 'workflow' | 'task';
export type EntryKind = DefinitionKind | `${DefinitionKind}-tags`;

export interface Entry {
  kind: EntryKind;
  name: string;
  /** 0 for all but workflows. */
  version: number;
  /** Null once deleted, so that other nodes learn of the deletion. */
  json: string | null;
}

export interface RevisedEntry extends Entry {
  revision: number;
}

export interface DefinitionStore {
  /** Revisions rise in the order of their commits, so nothing at or below the highest one here can still appear. */
  changedSince(revision: number): Promise<RevisedEntry[]>;
  /**
   * Writers on all nodes are serialized. `decide` receives the changes since `revision`, and its result is written as
   * one new revision. If it throws, nothing is written. It may be called more than once.
   */
  change(revision: number, caller: Caller, decide: (changed: RevisedEntry[]) => Entry[]): Promise<void>;
}
