/** `downbeat cleanup`: drives and inspects the history cleaner. */

import type { Command } from 'commander';
import { prepare, withExamples } from '../action.js';
import { withUrlOption } from '../client/connect.js';
import type { Host } from '../terminal/host.js';
import { defineShow, defineVerify } from './cleanup/archive.js';
import { defineAudit } from './cleanup/audit.js';
import { defineErase } from './cleanup/erase.js';
import { defineHold, defineRelease } from './cleanup/holds.js';
import { defineRun, defineStatus, defineStop } from './cleanup/passes.js';

export function define(command: Command, host: Host): void {
  withExamples(withUrlOption(prepare(command)), 'cleanup status', 'cleanup run --dry-run');
  defineRun(command.command('run'), host);
  defineStop(command.command('stop'), host);
  defineStatus(command.command('status'), host);
  defineHold(command.command('hold'), host);
  defineRelease(command.command('release'), host);
  defineAudit(command.command('audit'), host);
  defineShow(command.command('show'), host);
  defineVerify(command.command('verify'), host);
  defineErase(command.command('erase'), host);
}
