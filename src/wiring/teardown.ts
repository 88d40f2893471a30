/** Undoes start-up, last step first. It runs once, and a step that fails does not keep the rest from running. */

import type { Log } from '../common/log.js';

export class Teardown {
  private readonly steps: (() => Promise<void>)[] = [];
  private running: Promise<void> | undefined;

  constructor(private readonly log: Log) {}

  add(step: () => Promise<void>): void {
    this.steps.unshift(step);
  }

  run(): Promise<void> {
    this.running ??= this.runSteps();
    return this.running;
  }

  private async runSteps(): Promise<void> {
    for (const step of this.steps) {
      await step().catch((error: unknown) => this.log.error({ err: error }, 'A part did not stop cleanly'));
    }
  }
}
