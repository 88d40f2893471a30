/**
 * Starts slots on a server that does not de-duplicate. A start is sent again only when it surely did not arrive,
 * or when look-ups that are known to work have found nothing for the settling time.
 */

import type {
  ReportRequest,
  SlotStart,
  StartLedger,
  StartOutcome,
  WorkflowReport,
  WorkflowStarter,
} from '../scheduler/workflow-starter.js';
import type { WorkflowStatus } from '../wire/start-request.js';
import { ConductorClient, type Server } from './client.js';
import { Reports } from './reports.js';
import { ScheduleOrder } from './schedule-order.js';
import { Search } from './search.js';
import { OVERDUE, Sender, type SenderOptions } from './sender.js';
import { SendingNotes } from './sending-notes.js';
import { startBody, workflowNameOf } from './start-body.js';
import { lookUpsOn, UnconfirmedStarts } from './unconfirmed-starts.js';
import { Workflows } from './workflows.js';

export interface StarterOptions extends SenderOptions {
  settlingTime: number;
}

const READING_CONNECTIONS = 8;

export class ConductorStarter implements WorkflowStarter {
  private readonly sender: Sender;
  private readonly order: ScheduleOrder;
  private readonly unconfirmed: UnconfirmedStarts;
  private readonly workflows: Workflows;
  private readonly outcomes: Reports;

  constructor(
    server: Server,
    private readonly options: StarterOptions,
  ) {
    const pool = { connections: READING_CONNECTIONS, timeout: options.requestTimeout };
    this.sender = new Sender(server, options);
    this.order = new ScheduleOrder(server.clock);
    this.unconfirmed = new UnconfirmedStarts(
      lookUpsOn(new ConductorClient(server, pool)),
      server,
      options.settlingTime,
    );
    const client = new ConductorClient(server, pool);
    this.workflows = new Workflows(client);
    this.outcomes = new Reports(this.workflows, new Search(client));
  }

  capacity(): number {
    return this.sender.room();
  }

  /** Starts go out side by side, except that those of one schedule keep their order. */
  start(starts: readonly SlotStart[], startLog: StartLedger): Promise<StartOutcome[]> {
    const notes = new SendingNotes(startLog);
    const begin = (start: SlotStart): Promise<StartOutcome> =>
      start.sentAt === undefined
        ? this.order.inOrder(start, starts, () => this.sender.send(start, notes))
        : this.resolve(start, start.sentAt, notes);
    return Promise.all(starts.map(begin));
  }

  async statuses(workflowIds: readonly string[]): Promise<Map<string, WorkflowStatus>> {
    const reports = await this.outcomes.read(workflowIds.map((workflowId) => ({ workflowId })));
    return new Map([...reports].map(([workflowId, { status }]) => [workflowId, status]));
  }

  reports(requests: readonly ReportRequest[]): Promise<Map<string, WorkflowReport>> {
    return this.outcomes.read(requests);
  }

  terminate(workflowId: string, reason: string): Promise<void> {
    return this.workflows.terminate(workflowId, reason);
  }

  private async resolve(start: SlotStart, sentAt: number, notes: SendingNotes): Promise<StartOutcome> {
    const { executionId, request } = start;
    const attempt = this.sender.attemptOf(executionId, sentAt);
    if (attempt && attempt.verdict?.kind !== 'unconfirmed') return this.sender.outcomeOf(attempt.verdict ?? OVERDUE);
    const unconfirmed = {
      executionId,
      workflowName: workflowNameOf(request),
      version: request.version || undefined,
      correlationId: startBody(start).correlationId,
      sentAt,
      overAt: attempt?.endedAt ?? sentAt + this.options.requestTimeout,
    };
    const finding = await this.unconfirmed.examine(unconfirmed, notes.startLog);
    return finding === 'absent' ? this.sender.send(start, notes) : finding;
  }
}
