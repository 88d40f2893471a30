/** `downbeat cron`: what an expression means and when it fires. Needs no server. */

import { type Command, Option } from 'commander';
import {
  CronError,
  cronWarnings,
  type DaylightSaving,
  describeCron,
  hasSlots,
  localDate,
  nextSlot,
  parseExpression,
  parseZone,
} from '../../cron/index.js';
import { instant, integer, parseInput } from '../../wire/fields.js';
import { MAX_TIMES, type Preview } from '../../wire/schedule.js';
import { act, prepare, withExamples } from '../action.js';
import { EXIT, Failure } from '../failure.js';
import type { Host } from '../terminal/host.js';
import type { Terminal } from '../terminal/terminal.js';
import { timeIn } from '../terminal/wording.js';

interface CronOptions {
  zone: string;
  count: string;
  after?: string;
  daylightSaving: DaylightSaving;
}

export function define(command: Command, host: Host): void {
  command.argument(
    '<expression...>',
    'in quotes: five fields (crontab), six (with seconds), seven (Quartz), @every or @at',
  );
  prepare(command, 'print {description, times, warnings}, as the preview route does')
    .option('--zone <zone>', 'an IANA name or an offset', 'UTC')
    .option('--count <number>', 'how many times to show', '5')
    .option('--after <time>', 'show the times after this one (default: now)')
    .addOption(
      new Option('--daylight-saving <rule>', 'the rule for skipped and doubled times')
        .choices(['wall-clock', 'once'])
        .default('wall-clock'),
    );
  withExamples(
    command,
    'cron "0 0 9 * * MON-FRI" --zone America/New_York',
    'cron "@every 2w from 2027-01-05T09:00" --zone Europe/London',
    'cron "0 30 2 * * *" --zone Europe/Berlin --daylight-saving once --after 2027-03-27T00:00:00Z',
  );
  act(command, host, (terminal) => {
    const [expression = '', ...more] = command.args;
    if (more.length > 0) throw new Failure(EXIT.invalid, 'put the expression in quotes, or the shell expands each *');
    const options = command.opts<CronOptions>();
    try {
      show(terminal, previewOf(expression, options, host.clock.now()), options.zone);
    } catch (error) {
      throw error instanceof CronError ? new Failure(EXIT.invalid, error.message) : error;
    }
  });
}

type CronPreview = Omit<Preview, 'warningDetails'>;

function previewOf(expression: string, options: CronOptions, now: number): CronPreview {
  const [cron, zone, rule] = [parseExpression(expression), parseZone(options.zone), options.daylightSaving];
  const count = parseInput(integer(1, MAX_TIMES), options.count, '--count');
  const after = parseInput(instant, options.after ?? now, '--after');
  const times: number[] = [];
  while (times.length < count) {
    const slot = nextSlot(cron, zone, times.at(-1) ?? after, rule);
    if (slot === undefined) break;
    times.push(slot);
  }
  const [description, warnings] = [describeCron(cron), cronWarnings(cron, zone, after, rule)];
  if (times.length === 0) {
    const problem = hasSlots(cron, zone, after, rule) ? `has no time after ${timeIn(zone.id, after)}` : 'never fires';
    throw new Failure(EXIT.invalid, `this cron ${problem}: ${description}`, warnings);
  }
  return { description, times, warnings };
}

function show(terminal: Terminal, preview: CronPreview, zoneId: string): void {
  terminal.report(preview, () => {
    terminal.line(`${preview.description} (${zoneId})`, 'bold');
    for (const time of preview.times) {
      const weekday = new Date(localDate(parseZone(zoneId), time)).toUTCString().slice(0, 3);
      terminal.line(`  ${weekday} ${timeIn(zoneId, time)}`);
    }
    for (const warning of preview.warnings) terminal.line(`Warning: ${warning}`, 'yellow');
  });
}
