/** Turns what a transaction records into alerts and queued messages, inside that same transaction. */

import { channelsFor } from '../common/alert-routing.js';
import { type Clock, MINUTE } from '../common/clock.js';
import { AlertPlan, type AlertRules, FLAPPING } from './alert-plan.js';
import { type Problem, SERVER, type Subject, type Success, subjectKey } from './model.js';
import { problemOfPass } from './problems.js';
import type { AlertTransaction } from './stores.js';

export interface Happenings {
  problems?: readonly Problem[];
  successes?: readonly Success[];
  deleted?: readonly Subject[];
}

export class AlertRecorder {
  constructor(
    private readonly rules: AlertRules,
    private readonly clock: Clock,
  ) {}

  /** Runs that succeed while no alert is open cost one indexed read for the whole batch, and take no lock. */
  async record(tx: AlertTransaction, { problems = [], successes = [], deleted = [] }: Happenings): Promise<void> {
    const subjects = [...problems, ...successes, ...deleted];
    if (subjects.length === 0) return;
    if (problems.length === 0 && (await tx.openAlerts(subjects)).length === 0) return;

    await this.change(tx, subjects, async (plan) => {
      const gone = await this.raise(tx, plan, problems);
      for (const success of successes) plan.succeed(success);
      for (const subject of [...deleted, ...gone]) {
        for (const alert of plan.openAlerts(subject)) plan.close(alert, 'schedule-deleted');
      }
    });
  }

  /** For a real pass of the cleaner that has ended. */
  async recordPass(tx: AlertTransaction, pass: { id: string; state: string; error?: string }): Promise<void> {
    if (pass.state !== 'COMPLETED') return this.record(tx, { problems: [problemOfPass(pass)] });
    await this.change(tx, [SERVER], (plan) => {
      const failed = plan.openAlerts(SERVER).find(({ problem }) => problem.type === 'cleanup-failed');
      if (failed) plan.close(failed, 'success');
    });
  }

  /** Has `decide` fill a plan that knows the open alerts of the subjects, and writes it. */
  async change(
    tx: AlertTransaction,
    subjects: readonly Subject[],
    decide: (plan: AlertPlan) => void | Promise<void>,
  ): Promise<void> {
    await tx.lock();
    const plan = new AlertPlan(this.clock.now(), this.rules, await tx.openAlerts(subjects));
    await decide(plan);
    await tx.write(plan);
  }

  /** Answers with the subjects whose schedule no longer exists: no success can close their alerts. */
  private async raise(tx: AlertTransaction, plan: AlertPlan, problems: readonly Problem[]): Promise<Subject[]> {
    if (problems.length === 0) return [];
    const addressing = await tx.addressing(problems);
    const openedLately = await tx.countOpened(problems, plan.now - FLAPPING.within, plan.now + MINUTE);
    for (const problem of problems) {
      const address = addressing.get(subjectKey(problem)) ?? { tags: [], alertChannels: [] };
      const channels = channelsFor(this.rules.channels, address);
      plan.raise(problem, { channels, recentAlerts: openedLately(problem, problem.type) });
    }
    return problems.filter((problem) => problem.scheduleName !== '' && !addressing.has(subjectKey(problem)));
  }
}
