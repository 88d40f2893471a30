/** `downbeat calendar`: lists calendars, and fills one from an iCalendar file. */

import { readFile, stat } from 'node:fs/promises';
import type { Command } from 'commander';
import { z } from 'zod';
import { calendarDays, listDays } from '../../common/calendar-days.js';
import { codeOf, InvalidInput, messageOf } from '../../common/errors.js';
import { type ImportedDays, readICalendar } from '../../common/icalendar.js';
import { localDate, parseZone } from '../../cron/index.js';
import { parseInput } from '../../wire/fields.js';
import { zoneId } from '../../wire/schedule.js';
import { type Calendar, calendar, calendarInput } from '../../wire/schedule-policy.js';
import { prepare, withExamples } from '../action.js';
import { pathTo, understand } from '../client/api.js';
import { actOnServer, type Context, withUrlOption } from '../client/connect.js';
import { CALENDARS } from '../client/routes.js';
import { unlessNotFound } from '../failure.js';
import { decodeText } from '../resources/text.js';
import type { Host } from '../terminal/host.js';
import { counted } from '../terminal/wording.js';

const LARGEST_FILE_MB = 8;

interface ImportOptions {
  replace?: boolean;
  weekdays?: string;
  zone: string;
}

export function define(command: Command, host: Host): void {
  withExamples(withUrlOption(prepare(command)), 'calendar import holidays holidays.ics', 'calendar list');
  const list = command.command('list').description('List the calendars');
  actOnServer(withExamples(list, 'calendar list'), host, listCalendars);

  const importing = command
    .command('import')
    .description("Add an iCalendar file's events to a calendar, which is created if it does not exist")
    .argument('<name>')
    .argument('<file>', 'an .ics file')
    .option('--replace', "remove the calendar's other dates and ranges")
    .option('--weekdays <names>', 'the weekdays to exclude too, such as SAT,SUN')
    .option('--zone <zone>', 'the time zone that gives the date of an event whose time is in UTC', 'UTC');
  withExamples(importing, 'calendar import days-off holidays.ics --weekdays SAT,SUN');
  actOnServer(importing, host, (context) => {
    const [name = '', file = ''] = importing.args;
    return importFile(context, name, file, importing.opts());
  });
}

async function listCalendars({ api, terminal }: Context): Promise<void> {
  const reply = await api.get(CALENDARS);
  const rows = understand(z.array(calendar), reply).map((each) => [each.name, contentsOf(each), each.description]);
  terminal.report(reply, () => terminal.table(['NAME', 'EXCLUDES', 'DESCRIPTION'], rows, 'No calendars.'));
}

function contentsOf({ weekdays = [], dates, ranges }: Calendar): string {
  return [...weekdays, counted(dates.length, 'date'), counted(ranges.length, 'range')].join(', ');
}

async function importFile(
  { api, terminal, clock }: Context,
  name: string,
  file: string,
  options: ImportOptions,
): Promise<void> {
  const { days, warnings } = await readDays(file, parseInput(zoneId.min(1), options.zone, '--zone'), clock.now());
  const path = pathTo(CALENDARS, name);
  const stored = await api.getWithRevision(path).catch(unlessNotFound);
  const old = understand(calendar.optional(), stored?.body);
  const body = parseInput(calendarInput, {
    description: old?.description,
    weekdays: options.weekdays?.split(',').filter((weekday) => weekday.trim() !== '') ?? old?.weekdays,
    ...calendarDays([...(old && !options.replace ? listDays(old) : []), ...days]),
  });
  // The body repeats what was read, so it must not replace what someone else has saved since.
  const reply = await api.call('PUT', path, { body, ifMatch: stored?.revision, createOnly: !stored });
  const summary = `Imported ${counted(days.length, 'event')}. '${name}' excludes ${contentsOf(understand(calendar, reply))}.`;
  terminal.report(reply, () => terminal.line(summary));
  for (const warning of warnings) terminal.warn(warning);
  if (old?.managedBy) terminal.warn(`${name} is managed by '${old.managedBy}', whose next apply will undo this change`);
}

async function readDays(file: string, zone: string, now: number): Promise<ImportedDays> {
  try {
    if ((await stat(file)).size > LARGEST_FILE_MB * 2 ** 20) throw new Error(`it is larger than ${LARGEST_FILE_MB} MB`);
    const dateOf = (instant: number): string => localDate(parseZone(zone), instant);
    return readICalendar(decodeText(await readFile(file)), { now, dateOf });
  } catch (error) {
    throw InvalidInput.at(file, codeOf(error) === 'ENOENT' ? 'no such file' : messageOf(error));
  }
}
