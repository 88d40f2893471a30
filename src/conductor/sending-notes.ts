/** Notes starts as being sent. Those that become ready together share one commit. */

import { giveWay } from '../common/give-way.js';
import type { StartLedger } from '../scheduler/workflow-starter.js';

interface Group {
  executionIds: string[];
  held: Promise<ReadonlySet<string>>;
}

export class SendingNotes {
  private open: Group | undefined;

  constructor(readonly startLog: StartLedger) {}

  /** Whether this node may send it. */
  async note(executionId: string): Promise<boolean> {
    this.open ??= this.openGroup();
    this.open.executionIds.push(executionId);
    return (await this.open.held).has(executionId);
  }

  private openGroup(): Group {
    const executionIds: string[] = [];
    const held = giveWay().then(() => {
      this.open = undefined;
      return this.startLog.noteSending(executionIds);
    });
    return { executionIds, held };
  }
}
