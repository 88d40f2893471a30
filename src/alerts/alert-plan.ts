/** Decides, without I/O, which alerts open, repeat and close, and which messages that owes to which channels. */

import { randomUUID } from 'node:crypto';
import type { ChannelRule } from '../common/alert-routing.js';
import { HOUR, MINUTE } from '../common/clock.js';
import type { AlertType, CloseCause } from '../wire/alerts.js';
import { type Alert, type Message, type Problem, type Subject, type Success, subjectKey } from './model.js';
import { recovery } from './problems.js';

/** A job that fails and succeeds by turns would otherwise send a message for each run. */
export const FLAPPING = { alerts: 3, within: HOUR, closesAfter: 15 * MINUTE };
/** Nothing shows that a clock is right again, so its alert closes by itself. */
const CLOCK_ALERT_LASTS = HOUR;
const ABOUT_RUNS: readonly AlertType[] = ['run-failed', 'deadline-missed', 'schedule-blocked'];

export interface AlertChannel extends ChannelRule {
  /** It keeps incidents open, so it must be told whenever an alert closes. */
  needsResolve: boolean;
}

export interface AlertRules {
  reminderInterval: number;
  minInterval: number;
  channels: readonly AlertChannel[];
}

export interface Circumstances {
  channels: string[];
  /** Alerts of the problem's type and subject that opened within `FLAPPING.within`. */
  recentAlerts: number;
}

export class AlertPlan {
  readonly created = new Set<Alert>();
  readonly changed = new Set<Alert>();
  readonly messages: { channel: string; message: Message }[] = [];
  private readonly bySubject = new Map<string, Alert[]>();

  /** `open` holds every open alert of the subjects that the plan will hear about. */
  constructor(
    readonly now: number,
    private readonly rules: AlertRules,
    open: readonly Alert[],
  ) {
    for (const alert of open) this.track(alert);
  }

  openAlerts(subject: Subject): Alert[] {
    return (this.bySubject.get(subjectKey(subject)) ?? []).filter(({ status }) => status.state !== 'closed');
  }

  raise(raised: Problem, { channels, recentAlerts }: Circumstances): void {
    // A run that began while the clock was ahead has a future slot, which no success would reach.
    const problem = this.isFuture(raised.slot) ? { ...raised, slot: this.now } : raised;
    const known = this.openAlerts(problem).find((alert) => alert.problem.type === problem.type);
    const alert = known ?? this.create(problem, channels, recentAlerts >= FLAPPING.alerts);
    if (problem.slot >= alert.problem.slot || this.isFuture(alert.lastTime)) alert.problem = problem;
    alert.status =
      problem.type === 'clock-stepped' ? { state: 'closing', time: this.now + CLOCK_ALERT_LASTS } : { state: 'open' };
    alert.lastTime = this.now;
    alert.occurrences++;
    alert.channels = [...new Set([...alert.channels, ...channels])];
    this.changed.add(alert);
    if (!known || this.isReminderDue(alert)) this.report(alert);
  }

  succeed(success: Success): void {
    const ended = this.openAlerts(success).filter(
      ({ problem, status, lastTime }) =>
        (this.isFuture(lastTime) || (status.state === 'open' && success.slot >= problem.slot)) &&
        (success.isCron || problem.type !== 'schedule-paused'),
    );
    const closesLater = ({ flapping, lastTime }: Alert): boolean => flapping && !this.isFuture(lastTime);
    for (const alert of ended.filter(closesLater)) {
      alert.status = { state: 'closing', time: this.now + FLAPPING.closesAfter, success };
      this.changed.add(alert);
    }
    const steady = ended.filter((alert) => !closesLater(alert));
    if (steady.length > 0) this.recover(success, steady);
  }

  /** Closes the alert without a `recovered` message. */
  close(alert: Alert, cause: CloseCause): void {
    this.markClosed(alert, cause);
    const told = this.rules.channels.filter(({ name, needsResolve }) => needsResolve && alert.channels.includes(name));
    const message = { ...this.messageOf(alert), id: randomUUID(), kind: 'resolve' as const, resolves: [alert.id] };
    for (const { name } of told) this.messages.push({ channel: name, message });
  }

  /** Does what `dueTime` promised. */
  attend(alert: Alert): void {
    const { status } = alert;
    this.changed.add(alert);
    if (this.isReminderDue(alert)) this.report(alert);
    if (status.state !== 'closing' || status.time > this.now) return;
    if (status.success) this.recover(status.success, [alert]);
    else this.close(alert, 'time');
  }

  /** When the alert next needs `attend`. */
  dueTime(alert: Alert): number | undefined {
    const { status } = alert;
    if (status.state === 'closed') return undefined;
    const reminder = this.reminderTime(alert);
    return status.state === 'closing' ? Math.min(status.time, reminder ?? status.time) : reminder;
  }

  /** A reminder needs something new to report: a daily job that failed once is not announced every hour. */
  private reminderTime({ problem, occurrences, reported }: Alert): number | undefined {
    if (occurrences === reported.occurrences) return undefined;
    if (this.isFuture(reported.time)) return this.now;
    return reported.time + (ABOUT_RUNS.includes(problem.type) ? this.rules.reminderInterval : this.rules.minInterval);
  }

  /** What was stored while the clock was ahead lies in the future once the clock is corrected. */
  private isFuture(time: number): boolean {
    return time > this.now + MINUTE;
  }

  private isReminderDue(alert: Alert): boolean {
    return (this.reminderTime(alert) ?? Number.POSITIVE_INFINITY) <= this.now;
  }

  private create(problem: Problem, channels: string[], flapping: boolean): Alert {
    const { now } = this;
    const alert: Alert = {
      id: randomUUID(),
      problem,
      status: { state: 'open' },
      firstTime: now,
      lastTime: now,
      occurrences: 0,
      reported: { time: now, occurrences: 0 },
      channels,
      flapping,
    };
    this.created.add(alert);
    this.track(alert);
    return alert;
  }

  private track(alert: Alert): void {
    const key = subjectKey(alert.problem);
    this.bySubject.set(key, [...(this.bySubject.get(key) ?? []), alert]);
  }

  private recover(success: Success, alerts: readonly Alert[]): void {
    const notice = this.create(
      recovery(success, alerts),
      [...new Set(alerts.flatMap(({ channels }) => channels))],
      false,
    );
    notice.occurrences = 1;
    for (const alert of [...alerts, notice]) this.markClosed(alert, 'success');
    this.report(notice, alerts);
  }

  private markClosed(alert: Alert, cause: CloseCause): void {
    alert.status = { state: 'closed', time: this.now, cause };
    this.changed.add(alert);
  }

  private report(alert: Alert, closed: readonly Alert[] = []): void {
    const message = this.messageOf(alert);
    for (const channel of alert.channels) {
      const resolves = closed.filter(({ channels }) => channels.includes(channel)).map(({ id }) => id);
      this.messages.push({ channel, message: { ...message, resolves } });
    }
    alert.reported = { time: this.now, occurrences: alert.occurrences };
  }

  private messageOf({ id, problem, lastTime, occurrences, reported }: Alert): Message {
    const isFirst = reported.occurrences === 0;
    return {
      id: isFirst ? id : randomUUID(),
      alertId: id,
      kind: isFirst ? 'first' : 'reminder',
      time: lastTime,
      problem,
      occurrences: occurrences - reported.occurrences,
      totalOccurrences: occurrences,
      resolves: [],
    };
  }
}
