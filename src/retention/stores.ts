/** What retention keeps in Downbeat's own database, whichever engine runs the workflows. */

import type { Caller } from '../common/caller.js';
import type { Writer } from '../common/revisions.js';
import type { AppliedHold, LegalHold } from '../wire/legal-holds.js';
import type { Page } from '../wire/replies.js';
import type { AuditEntry, AuditQuery, Hold, PassReport, RetentionRule } from '../wire/retention.js';
import type { Attribution, Member, Outcome, Position, Removal } from './history.js';

export interface RevisedRules {
  rules: RetentionRule[];
  revision: number;
}

export interface RuleStore {
  read(): Promise<RetentionRule[]>;
  readWithRevision(): Promise<RevisedRules>;
  /** Checks the writer's conditions, records the change, and returns the new revision. */
  save(rules: readonly RetentionRule[], writer: Writer): Promise<number>;
}

/** Has an entry only for a workflow that is held. */
export type HoldsByWorkflow = ReadonlyMap<string, readonly AppliedHold[]>;

export interface HoldStore {
  /**
   * Once this has returned, every later removal sees the hold. An existing hold keeps all but its
   * reason, and that too when the new one is empty. Undefined when the workflow is being deleted just now.
   */
  place(hold: Hold, caller: Caller): Promise<Hold | undefined>;
  release(workflowId: string, caller: Caller): Promise<boolean>;
  list(start: number, size: number): Promise<Hold[]>;
  /** Includes the named holds. */
  heldAmong(members: readonly Member[]): Promise<HoldsByWorkflow>;
}

export interface LegalHoldStore {
  find(name: string): Promise<LegalHold | undefined>;
  list(start: number, size: number): Promise<LegalHold[]>;
  /** Stores what `decide` returns, unless it throws. Once this has returned, every later removal sees the hold. */
  save(name: string, caller: Caller, decide: (stored: LegalHold | undefined) => LegalHold): Promise<LegalHold>;
  release(name: string, caller: Caller): Promise<boolean>;
  scheduleExists(name: string): Promise<boolean>;
  /** The workflows whose deletion from an attached server has begun, and can no longer be stopped. */
  beingDeleted(): Promise<Member[]>;
}

/** Entries are written by the transaction that deletes, or that settles a note. */
export interface AuditStore {
  search(query: AuditQuery, signal?: AbortSignal): Promise<Page<AuditEntry>>;
  oldestAfter(id: number, limit: number, signal?: AbortSignal): Promise<AuditEntry[]>;
  /** Removes a bounded number of older entries, and says whether it removed any. */
  prune(before: number): Promise<boolean>;
}

export interface PassStore {
  /** Also shows that the pass's node is alive. */
  save(report: PassReport): Promise<void>;
  find(id: string): Promise<PassReport | undefined>;
  list(start: number, size: number): Promise<PassReport[]>;
  /** The passes that began after this one and were not dry runs. */
  realPassesAfter(id: string): Promise<PassReport[]>;
  /** Asks whichever node runs the pass to stop it. The first reason stays. */
  requestStop(id: string, reason: string): Promise<void>;
  stopReason(id: string): Promise<string | undefined>;
  /** Marks as INTERRUPTED the running passes last saved before `savedBefore`, and returns them. */
  closeAbandoned(savedBefore: number): Promise<PassReport[]>;
  keepLatest(count: number): Promise<void>;
  /** When a real pass last ended as COMPLETED. */
  lastGoodPassTime(): Promise<number | undefined>;
  /** True for the first node that asks about this slot of the cleaner's cron. */
  claimSlot(slot: number): Promise<boolean>;
  /** Where capped buckets go on, by bucket key. */
  readPositions(): Promise<Map<string, Position>>;
  savePositions(positions: ReadonlyMap<string, Position>): Promise<void>;
}

/** A member whose deletion has begun, and is not yet audited. */
export interface Note {
  member: Member;
  rootId: string;
  /** How many members the removal had. */
  size: number;
  rule: string | undefined;
  attribution: Attribution;
}

/** Stands in for a transaction, when the workflows live elsewhere. */
export interface NoteStore {
  /**
   * Notes every member and keeps holds off them until `busyUntil`. If the family has a hold, or its record is still
   * POLLED, it notes nothing and returns that obstacle.
   */
  begin(removal: Removal, attribution: Attribution, busyUntil: number): Promise<Outcome['obstacle']>;
  /** Turns the notes of the members that are gone into audit entries, once. The rest are dropped, or left for later. */
  settle(gone: readonly string[], rest: readonly string[], restAre: 'dropped' | 'left'): Promise<void>;
  /** The root ids of the removals begun for `by` that were no longer busy at `idleAt`. */
  interrupted(by: Attribution['by'], idleAt: number): Promise<string[]>;
  /** Parents first. */
  notesOf(rootId: string): Promise<Note[]>;
}

export interface RetentionStores {
  rules: RuleStore;
  holds: HoldStore;
  legalHolds: LegalHoldStore;
  audit: AuditStore;
  passes: PassStore;
  notes: NoteStore;
  /** The ids of the scheduled runs whose record is still POLLED. Deleting one would let its slot start again. */
  unsettledAmong(members: readonly Member[]): Promise<Set<string>>;
  /** One small step of giving space back to the file system. Says whether more is left. */
  reclaimSpace(): Promise<boolean>;
}
