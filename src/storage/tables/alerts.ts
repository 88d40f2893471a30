/** The tables of alerts. `reason` has a column of its own, so that it can be erased by `workflow_id`. */

import type { Generated } from 'kysely';
import type { AlertType, DeliveryView } from '../../wire/alerts.js';

interface OfSubject {
  org_id: string;
  /** Empty for an alert about the server. */
  schedule_name: string;
}

interface WithReason {
  workflow_id: string | null;
  reason: string | null;
}

export interface AlertTables {
  alert: OfSubject &
    WithReason & {
      seq: Generated<number>;
      id: string;
      type: AlertType;
      first_time: number;
      /** Null while it is open. */
      closed_time: number | null;
      /** When a reminder or a delayed close is due. */
      due_time: number | null;
      json_data: string;
    };
  /** The outbox: one message to one channel. */
  alert_delivery: OfSubject &
    WithReason & {
      seq: Generated<number>;
      alert_id: string;
      channel: string;
      type: string;
      kind: DeliveryView['kind'];
      state: DeliveryView['state'];
      attempts: number;
      /** When it entered its state. */
      state_time: number;
      /** 0 until an attempt has failed. */
      retry_time: number;
      error: string | null;
      /** The message, while it is pending. */
      json_data: string | null;
    };
  alert_channel: { name: string; holder: string | null; busy_until: number; failures: number; error: string | null };
  /** One row for each schedule that has `policy.succeedWithin`. */
  alert_deadline: OfSubject & {
    incarnation: string;
    within_ms: number;
    /** Slots up to this time have been checked, or came before the policy. */
    checked_until: number;
    due_time: number | null;
    /** Counts up with every write, so that a node can tell that what it read is out of date. */
    version: number;
  };
}
