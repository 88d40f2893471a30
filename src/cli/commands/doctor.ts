/** `downbeat doctor`: has a running server check what it can do. */

import type { Command } from 'commander';
import { type DoctorReport, doctorReport } from '../../wire/doctor.js';
import { prepare, withExamples } from '../action.js';
import { understand } from '../client/api.js';
import { actOnServer, withUrlOption } from '../client/connect.js';
import { EXIT, Failure } from '../failure.js';
import type { Host } from '../terminal/host.js';
import type { Terminal } from '../terminal/terminal.js';
import { counted } from '../terminal/wording.js';

const COLOURS = { ok: undefined, warning: 'yellow', problem: 'red' } as const;

export function define(command: Command, host: Host): void {
  command.description(
    'Check a running server: its Conductor and search index, database, time zone data, lock and archive. ' +
      'It starts and deletes nothing, and exits with 1 if it finds a problem.',
  );
  withExamples(withUrlOption(prepare(command)), 'doctor', 'doctor --url http://downbeat:8081 --json');
  actOnServer(command, host, async ({ api, terminal }) => {
    const reply = await api.get('/doctor');
    const { checks } = understand(doctorReport, reply);
    terminal.report(reply, () => showChecks(terminal, checks));
    const problems = checks.filter(({ status }) => status === 'problem').length;
    if (problems > 0) throw new Failure(EXIT.failed, `found ${counted(problems, 'problem')}`);
  });
}

function showChecks(terminal: Terminal, checks: DoctorReport['checks']): void {
  const width = Math.max(...checks.map(({ name }) => name.length)) + 2;
  const row = (status: string, name: string, text: string): string => status.padEnd(9) + name.padEnd(width) + text;
  for (const { name, status, finding, remedy } of checks) {
    terminal.line(row(status, name, finding), COLOURS[status]);
    if (remedy) terminal.line(row('', '', `Remedy: ${remedy}`));
  }
}
