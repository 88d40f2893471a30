/** A problem is one occurrence. An alert groups the problems of one type about one subject. Channels get messages. */

import type { AlertDetails, AlertType, CloseCause, DeliveryView } from '../wire/alerts.js';

/** What an alert is about: a schedule or, with an empty name, the server itself. */
export interface Subject {
  orgId: string;
  scheduleName: string;
}

export const SERVER: Subject = { orgId: 'default', scheduleName: '' };

/** For maps. Names hold no control characters, so this is unambiguous. */
export function subjectKey({ orgId, scheduleName }: Subject): string {
  return `${orgId}\n${scheduleName}`;
}

export interface Problem extends Subject {
  type: AlertType;
  /** Only a success of this slot or a later one closes the alert. */
  slot: number;
  workflowId?: string;
  headline: string;
  /** May quote a workflow's data. It is stored apart, so that it can be erased when the workflow is deleted. */
  reason?: string;
  details: AlertDetails;
}

export interface Success extends Subject {
  slot: number;
  workflowId?: string;
  isCron: boolean;
}

export type AlertStatus =
  | { state: 'open' }
  /** Open, and closes at `time` unless the problem occurs again. */
  | { state: 'closing'; time: number; success?: Success }
  | { state: 'closed'; time: number; cause: CloseCause };

export interface Alert {
  id: string;
  /** Of its problems, the one with the latest slot. */
  problem: Problem;
  status: AlertStatus;
  firstTime: number;
  lastTime: number;
  occurrences: number;
  /** When the last message was queued, and how many occurrences there had been by then. */
  reported: { time: number; occurrences: number };
  channels: string[];
  /** It has been opened several times lately, so one success does not close it. */
  flapping: boolean;
}

export interface Message {
  /** The same in every attempt. An alert's first message has the alert's id. */
  id: string;
  alertId: string;
  kind: DeliveryView['kind'];
  time: number;
  problem: Omit<Problem, 'type'> & { type: AlertType | 'test' };
  /** Since the previous message. */
  occurrences: number;
  totalOccurrences: number;
  /** The ids of the alerts that it closes. */
  resolves: string[];
}

export function messageText({ headline, reason }: Message['problem']): string {
  return reason ? `${headline}: ${reason}` : headline;
}

export function detailsOf({ details, reason }: Message['problem']): AlertDetails {
  return { ...details, reason };
}

/** The path on the web page that shows the cause. */
export function pathOf({ type, scheduleName, workflowId }: Message['problem']): string {
  if (workflowId) return `/runs/${encodeURIComponent(workflowId)}`;
  if (scheduleName) return `/schedules/${encodeURIComponent(scheduleName)}`;
  return type === 'cleanup-failed' ? '/retention' : '/alerts';
}
