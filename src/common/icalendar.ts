/**
 * The days that an iCalendar file's events cover. The command line and the web page both read files with it, so it
 * imports nothing else of ours.
 */

import ICAL from 'ical.js';

const DAY = 86_400_000;
const MOST_OCCURRENCES = 100_000;
const LONGEST_NAME = 200;
/** Events that repeat are listed from this many years back, for backfills, to this many years ahead. */
const YEARS_BACK = 2;
const YEARS_AHEAD = 10;

/** Both ends are included, and are written as YYYY-MM-DD. */
export interface NamedDays {
  from: string;
  to: string;
  name?: string;
}

export interface ImportedDays {
  days: NamedDays[];
  /** What the user should know about how the file was read. */
  warnings: string[];
}

export interface ImportOptions {
  now: number;
  /** The date of an instant. It is asked only about times that the file gives in UTC. */
  dateOf(instant: number): string;
}

/** Throws an Error whose message is for the user. */
export function readICalendar(text: string, options: ImportOptions): ImportedDays {
  const components = withoutOldVersions(eventsIn(text));
  const year = new Date(options.now).getUTCFullYear();
  const window = { from: `${year - YEARS_BACK}-01-01`, to: `${year + YEARS_AHEAD}-12-31` };
  const changed = components.filter((component) => component.hasProperty('recurrence-id'));
  const days: NamedDays[] = [];
  const counts = { timed: 0, cut: 0, occurrences: 0 };

  for (const component of components.filter((each) => !isCancelled(each))) {
    const isChange = changed.includes(component);
    const sameEvent = changed.filter((other) => !isChange && uidOf(other) === uidOf(component));
    const event = new ICAL.Event(component, { exceptions: sameEvent });
    const add = (start: ICAL.Time, end: ICAL.Time): number => days.push(daysOf(event.summary, start, end, options));
    try {
      if (!component.hasProperty('dtstart')) throw new Error('it has no DTSTART');
      if (!event.startDate.isDate) counts.timed++;
      if (isChange || !event.isRecurring()) {
        add(event.startDate, event.endDate);
        continue;
      }
      // The library matches EXDATE by instant, which fails when the file does not define the event's zone.
      const exdates = component.getAllProperties('exdate').flatMap((property) => property.getValues());
      const removed = new Set(exdates.map((time) => daysOf(null, time, time, options).from));
      for (const start of startsOf(event)) {
        if (++counts.occurrences > MOST_OCCURRENCES) throw new Error('it repeats too often');
        if (dateText(start) > window.to) {
          counts.cut++;
          break;
        }
        // A changed occurrence is a component of its own, and is added as such.
        const { item, startDate, endDate } = event.getOccurrenceDetails(start);
        const isOwn = item === event || (item.modifiesFuture() && !isCancelled(item.component));
        if (isOwn && dateText(endDate) >= window.from && !removed.has(dateText(start))) add(startDate, endDate);
      }
    } catch (error) {
      throw new Error(`the event '${nameOf(event.summary) ?? event.uid}' cannot be read: ${reasonOf(error)}`);
    }
  }
  if (days.length === 0)
    throw new Error(`it has no events, or only ones that were cancelled or ended before ${window.from}`);
  const last =
    days
      .map(({ to }) => to)
      .sort()
      .at(-1) ?? '';
  const warnings = [
    counts.timed > 0 && `${counts.timed} of the events have a time of day. The whole of their days is excluded.`,
    counts.cut > 0 && `Events that repeat are listed until ${window.to}. Import the file again before then.`,
    last < options.dateOf(options.now) && `The last date in the file is ${last}, which is in the past.`,
  ];
  return { days, warnings: warnings.filter((warning) => typeof warning === 'string') };
}

const reasonOf = (error: unknown): string => (error instanceof Error ? error.message : String(error)).slice(0, 200);
const uidOf = (component: ICAL.Component): unknown => component.getFirstPropertyValue('uid');
const isCancelled = (component: ICAL.Component): boolean =>
  /^cancelled/i.test(`${component.getFirstPropertyValue('status')}`);
const dateText = (time: ICAL.Time): string => time.toString().slice(0, 10);

/** A file may hold earlier versions of an event, with a lower SEQUENCE. */
function withoutOldVersions(events: ICAL.Component[]): ICAL.Component[] {
  const keyOf = (event: ICAL.Component): string => `${uidOf(event)} ${event.getFirstPropertyValue('recurrence-id')}`;
  const versionOf = (event: ICAL.Component): number => Number(event.getFirstPropertyValue('sequence')) || 0;
  const latest = new Map<string, number>();
  for (const event of events) latest.set(keyOf(event), Math.max(versionOf(event), latest.get(keyOf(event)) ?? 0));
  return events.filter((event) => !uidOf(event) || versionOf(event) >= (latest.get(keyOf(event)) ?? 0));
}

/** Public holiday files often leave out VALUE=DATE or have an empty RRULE, and files that were edited by hand have stray spaces. */
function repaired(text: string): string {
  return text
    .replace(/^((?:BEGIN|END|DTSTART|DTEND|RRULE|[A-Z]+DATE)[:;].*?)[ \t]+$/gim, '$1')
    .replace(/^RRULE:\n/gim, '')
    .replace(/^(DTSTART|DTEND|EXDATE|RECURRENCE-ID)(?:;TZID=[^:;\n]*)?:(?=\d{8}(,|$))/gim, '$1;VALUE=DATE:');
}

function eventsIn(text: string): ICAL.Component[] {
  const tidied = text
    .replace(/^\uFEFF/, '')
    .trim()
    .replace(/\r\n?/g, '\n');
  if (!/^BEGIN:VCALENDAR/i.test(tidied))
    throw new Error('it is not an iCalendar file, which begins with BEGIN:VCALENDAR');
  try {
    const parsed = ICAL.parse(repaired(tidied));
    const roots: unknown[][] = typeof parsed[0] === 'string' ? [parsed] : parsed;
    return roots.flatMap((root) => new ICAL.Component(root).getAllSubcomponents('vevent'));
  } catch (error) {
    throw new Error(`it is not valid iCalendar: ${reasonOf(error)}`);
  }
}

function* startsOf(event: ICAL.Event): Generator<ICAL.Time> {
  const rules = event.component.getAllProperties('rrule').map((property) => property.getFirstValue());
  if (rules.length > 1 || rules.some((rule) => rule instanceof ICAL.Recur && !isSupported(rule))) {
    throw new Error(`its rule ${rules.join(', ')} is not supported`);
  }
  // In years without a 29 February, the library moves the event to 1 March unless the rule names its day.
  const { month, day } = event.startDate;
  const [rule] = rules;
  const isYearly = rule instanceof ICAL.Recur && rule.freq === 'YEARLY' && Object.keys(rule.parts).length === 0;
  if (isYearly && month === 2 && day === 29) rule.parts = { BYMONTH: [month], BYMONTHDAY: [day] };
  // With RDATE alone, the library leaves out the first occurrence.
  if (rules.length === 0) event.component.addPropertyWithValue('rdate', event.startDate.clone());
  const iterator = event.iterator();
  for (let start: unknown = iterator.next(); start; start = iterator.next()) {
    if (start instanceof ICAL.Time) yield start;
    else if (start instanceof ICAL.Period) yield start.start;
  }
}

/** The library searches without end when a daily or weekly rule can never match. */
function isSupported({ freq, interval, parts }: ICAL.Recur): boolean {
  if (freq === 'YEARLY' || freq === 'MONTHLY') return true;
  if (parts.BYMONTHDAY || parts.BYYEARDAY || parts.BYWEEKNO) return false;
  return freq === 'WEEKLY' || (freq === 'DAILY' && !(parts.BYDAY && interval % 7 === 0));
}

/** An event ends just before its DTEND, so one that ends at midnight does not cover the day that begins then. */
function daysOf(summary: string | null, start: ICAL.Time, end: ICAL.Time, { dateOf }: ImportOptions): NamedDays {
  const isUtc = (time: ICAL.Time): boolean => !time.isDate && time.zone === ICAL.Timezone.utcTimezone;
  const from = isUtc(start) ? dateOf(start.toUnixTime() * 1000) : dateText(start);
  const endsAtMidnight = end.hour + end.minute + end.second === 0;
  const written = new Date(Date.parse(dateText(end)) - (endsAtMidnight ? DAY : 0)).toISOString().slice(0, 10);
  const to = isUtc(end) ? dateOf(end.toUnixTime() * 1000 - 1) : written;
  return { from, to: [from, to].sort()[1] ?? from, name: nameOf(summary) };
}

const nameOf = (summary: string | null): string | undefined =>
  summary
    ?.replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .slice(0, LONGEST_NAME)
    .toWellFormed() || undefined;
