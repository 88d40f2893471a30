/** `downbeat schedule history`. */

import type { Command } from 'commander';
import { z } from 'zod';
import { type SlotRecord, slotRecord } from '../../../wire/schedule-history.js';
import { withExamples } from '../../action.js';
import { understand } from '../../client/api.js';
import { actOnServer } from '../../client/connect.js';
import { schedulePath } from '../../client/routes.js';
import type { Host } from '../../terminal/host.js';
import { rangeInWords } from '../../terminal/run-table.js';
import type { Cell, Terminal } from '../../terminal/terminal.js';
import { timeIn } from '../../terminal/wording.js';

const HEADS = ['SLOT', 'STATE', 'ORIGIN', 'WORKFLOW ID', 'STATUS', 'NOTE'];

function rowOf(record: SlotRecord): Cell[] {
  const { scheduledTime, zoneId = 'UTC', state, origin, workflowId, workflowStatus, reason, detail } = record;
  const note = [reason, detail].filter(Boolean).join(': ') + rangeInWords(record);
  return [timeIn(zoneId, scheduledTime), state, origin, workflowId, workflowStatus, note];
}

export function showRecords(terminal: Terminal, records: readonly SlotRecord[]): void {
  terminal.table(HEADS, records.map(rowOf), 'No records.');
}

export function defineHistory(command: Command, host: Host): void {
  command
    .description("Show what happened to a schedule's slots, newest first")
    .argument('<name>')
    .option('--limit <number>', 'how many records', '20');
  withExamples(command, 'schedule history nightly', 'schedule history nightly --limit 100 --json');
  actOnServer(command, host, async ({ api, terminal }) => {
    const reply = await api.get(`${schedulePath(command.args[0] ?? '')}/executions`, { limit: command.opts().limit });
    terminal.report(reply, () => showRecords(terminal, understand(z.array(slotRecord), reply)));
  });
}
