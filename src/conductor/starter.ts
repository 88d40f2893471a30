/**
 * Starts slots on a server that does not de-duplicate. A start is sent again only when it surely did not arrive,
 * or when look-ups that are known to work have found nothing for the settling time.
 */

import type { SlotStart, StartLedger, StartOutcome, WorkflowStarter } from '../scheduler/workflow-starter.js';
import type { WorkflowStatus } from '../wire/start-request.js';
import { ConductorClient, type Server } from './client.js';
import { Doubts } from './doubts.js';
import { LookUp } from './look-up.js';
import { ScheduleOrder } from './schedule-order.js';
import { OVERDUE, Sender, type SenderOptions } from './sender.js';
import { SendingNotes } from './sending-notes.js';
import { startBody, workflowNameOf } from './start-body.js';
import { readStatuses } from './statuses.js';
import { Workflows } from './workflows.js';

export interface StarterOptions extends SenderOptions {
  settlingTime: number;
}

const READING_CONNECTIONS = 8;

export class ConductorStarter implements WorkflowStarter {
  private readonly sender: Sender;
  private readonly order: ScheduleOrder;
  private readonly doubts: Doubts;
  private readonly workflows: Workflows;

  constructor(
    server: Server,
    private readonly options: StarterOptions,
  ) {
    const lane = { connections: READING_CONNECTIONS, timeout: options.requestTimeout };
    this.sender = new Sender(server, options);
    this.order = new ScheduleOrder(server.clock);
    this.doubts = new Doubts(
      new LookUp(new ConductorClient(server, lane), server.availability),
      server,
      options.settlingTime,
    );
    this.workflows = new Workflows(new ConductorClient(server, lane));
  }

  capacity(): number {
    return this.sender.room();
  }

  /** Starts go out side by side, except that those of one schedule keep their order. */
  start(starts: readonly SlotStart[], ledger: StartLedger): Promise<StartOutcome[]> {
    const notes = new SendingNotes(ledger);
    const begin = (start: SlotStart): Promise<StartOutcome> =>
      start.sentAt === undefined
        ? this.order.inTurn(start, starts, () => this.sender.send(start, notes))
        : this.resolve(start, start.sentAt, notes);
    return Promise.all(starts.map(begin));
  }

  statuses(workflowIds: readonly string[]): Promise<Map<string, WorkflowStatus>> {
    return readStatuses(this.workflows, workflowIds);
  }

  terminate(workflowId: string, reason: string): Promise<void> {
    return this.workflows.terminate(workflowId, reason);
  }

  private async resolve(start: SlotStart, sentAt: number, notes: SendingNotes): Promise<StartOutcome> {
    const { executionId, request } = start;
    const attempt = this.sender.attemptOf(executionId, sentAt);
    if (attempt && attempt.verdict?.kind !== 'in-doubt') return this.sender.outcomeOf(attempt.verdict ?? OVERDUE);
    const doubt = {
      executionId,
      workflowName: workflowNameOf(request),
      correlationId: startBody(start).correlationId,
      sentAt,
      overAt: attempt?.endedAt ?? sentAt + this.options.requestTimeout,
    };
    const finding = await this.doubts.examine(doubt, notes.ledger);
    return finding === 'absent' ? this.sender.send(start, notes) : finding;
  }
}
