/** What alerts need of storage. */

import type { Addressing } from '../common/alert-routing.js';
import type { AlertsQuery, AlertType, DeliveryView } from '../wire/alerts.js';
import type { AlertPlan } from './alert-plan.js';
import type { DeadlineCheck, DeadlineVerdict } from './deadlines.js';
import type { Alert, Message, Problem, Subject, Success } from './model.js';

/** The alerts' share of a transaction, which is usually the one that records their cause. */
export interface AlertTransaction {
  /** Transactions that change alerts take turns from here until they end. */
  lock(): Promise<void>;
  openAlerts(subjects: readonly Subject[]): Promise<Alert[]>;
  dueAlerts(now: number, limit: number): Promise<Alert[]>;
  find(orgId: string, id: string): Promise<Alert | undefined>;
  /** By `subjectKey`. A schedule that does not exist is left out. */
  addressing(subjects: readonly Subject[]): Promise<Map<string, Addressing>>;
  countOpened(
    subjects: readonly Subject[],
    after: number,
    until: number,
  ): Promise<(subject: Subject, type: AlertType) => number>;
  write(plan: AlertPlan): Promise<void>;
}

export interface ListedAlert {
  /** Counts up in the order of opening. */
  position: number;
  alert: Alert;
  deliveries: DeliveryView[];
}

export interface AlertStore {
  transaction<Result>(work: (tx: AlertTransaction) => Promise<Result>): Promise<Result>;
  nextDueTime(): Promise<number | undefined>;
  /** Newest first. */
  list(orgId: string, query: AlertsQuery, signal?: AbortSignal): Promise<ListedAlert[]>;
  countOpen(): Promise<Record<string, number>>;
  /** Deletes one batch of closed alerts and old deliveries, but not an open alert's first. Says whether more are left. */
  prune(before: number): Promise<boolean>;
  /** Called, on every node, after a commit that changed alerts. It may be missed. */
  onChange(listener: () => void): () => void;
}

/** `version` tells whether the schedule's deadline was changed or checked since it was read. */
export type StoredCheck = DeadlineCheck & { version: number };

export interface DeadlineStore {
  nextDueTime(): Promise<number | undefined>;
  due(now: number, limit: number): Promise<StoredCheck[]>;
  /**
   * Stores the verdicts that are still current. In the same transaction it hands `record` their problems, and the runs
   * of those slots that have completed by now.
   */
  settle(
    verdicts: readonly (DeadlineVerdict & { check: StoredCheck })[],
    record: (tx: AlertTransaction, problems: Problem[], successes: Success[]) => Promise<void>,
  ): Promise<void>;
  /** After the clock has gone back: slots that were checked in what is now the future will be checked again. */
  rewind(now: number): Promise<void>;
  /** Called, on every node, after a schedule with a deadline was saved. It may be missed. */
  onChange(listener: () => void): () => void;
}

export interface Delivery {
  key: number;
  message: Message;
  attempts: number;
}

export type DeliveryResult =
  { state: 'delivered' } | { state: 'failed'; error: string } | { state: 'pending'; error: string; retryAt: number };

export interface ChannelState {
  /** No node may send before this: one is sending, or the channel needs a rest. */
  busyUntil: number;
  failuresInARow: number;
  error: string | undefined;
}

export interface Outbox {
  /** Messages whose turn has come. Each subject's messages go in order, so a resolve never overtakes its trigger. */
  ready(channel: string, now: number, limit: number): Promise<Delivery[]>;
  /** The oldest pending messages, whether or not their turn has come. */
  backlog(channel: string, limit: number): Promise<{ key: number; type: string }[]>;
  read(keys: readonly number[]): Promise<Delivery[]>;
  /** Takes the channel for `holder` if it is free. Answers with its state before that. */
  lease(channel: string, holder: string, now: number, until: number): Promise<ChannelState>;
  /** Records the results and hands the channel back. */
  release(
    channel: string,
    holder: string,
    state: ChannelState,
    results: readonly { keys: readonly number[]; result: DeliveryResult }[],
  ): Promise<void>;
  /** Forgets every lease and every wait. */
  retryNow(): Promise<void>;
  /** Fails one batch of the messages that have waited since before `before`, and answers with their number. */
  giveUp(before: number, error: string): Promise<number>;
  /** By channel. */
  status(): Promise<Map<string, { pending: number; error?: string }>>;
}
