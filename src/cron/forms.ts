/** Reads every form that a `cronExpression` can take, and explains what was pasted along with one. */

import { LRUCache } from 'lru-cache';
import { CronError, quoted } from './cron-error.js';
import { type Cron, checkLength, MACROS, parseCron } from './expression.js';
import { type Interval, type Once, parseInterval, parseOnce } from './intervals.js';
import { parseQuartz } from './quartz.js';
import { parseUnix } from './unix.js';

export type Expression = Cron | Interval | Once;

const LAYOUTS = 'five fields (crontab), six (Spring, with the seconds first) or seven (Quartz, with the year last)';
/** What a sixth or later word looks like when it is meant as a field, even a wrong one. */
const LIKE_A_FIELD = /^([\d*?,]|\/\d|L$|(SUN|MON|TUE|WED|THU|FRI|SAT)([A-Z]*DAY|[A-Z]{0,2})([-,#/]|$))/i;

const parsed = new LRUCache<string, Expression>({ maxSize: 500_000, sizeCalculation: (_, text) => text.length });

/** Five, six or seven fields, a macro, `@every` or `@at`. Cached, so it can be called for every slot. Throws `CronError`. */
export function parseExpression(text: string): Expression {
  const known = parsed.get(text);
  if (known) return known;
  const expression = parseAnyForm(text);
  parsed.set(text, expression);
  return expression;
}

function parseAnyForm(text: string): Expression {
  checkLength(text);
  const words = text.split(/[ \t\r\n]+/).filter((word) => word !== '');
  const [first = '', ...rest] = words;
  const [, zone] = /^(?:CRON_)?TZ=(.*)$/i.exec(first) ?? [];
  if (zone !== undefined) {
    throw new CronError(
      `the zone is not part of the expression; remove ${quoted(first)} and set zoneId (--zone) to ${quoted(zone)}`,
    );
  }
  if (first.startsWith('@')) return parseKeyword(first, rest);
  if (words.some((word) => /\s/.test(word))) {
    throw new CronError(`${quoted(text)} has an unusual space character; separate the fields with plain spaces`);
  }
  refuseEventBridge(words);
  const command = words.findIndex((word, index) => index >= 5 && !LIKE_A_FIELD.test(word));
  const fields = command < 0 ? words : words.slice(0, command);
  if (fields.length > 1 && fields.some((word) => /^,|,$/.test(word))) {
    throw new CronError(
      `${quoted(text)} has a list with a space or an empty item; a list takes no spaces, as in MON,WED`,
    );
  }
  if (command >= 0) refuseCommand(words, command);
  if (words.length === 5) return parseUnix(words);
  if (words.length === 6) return parseCron(text);
  if (words.length === 7) return parseQuartz(words);
  throw new CronError(`a cron expression has ${LAYOUTS}, but this has ${words.length}`);
}

/** These have six fields too, but a `?` where Spring has its hours or its month. */
function refuseEventBridge(words: readonly string[]): void {
  const fields = words.join(' ').replace(/^cron\((.*)\)$/i, '$1');
  if (!/^\S+ \S+ (\? \S+ \S+|\S+ \S+ \?) (\*|\d{4}\S*)$/.test(fields) || words[3] === '?') return;
  throw new CronError(
    `${quoted(fields)} looks like an AWS EventBridge expression, which has a year and no seconds; write ${quoted(`0 ${fields}`)}`,
  );
}

function parseKeyword(first: string, rest: readonly string[]): Expression {
  const keyword = first.toLowerCase();
  if (keyword === '@every') return parseInterval(rest.join(' '));
  if (keyword === '@at') return parseOnce(rest.join(' '));
  if (keyword === '@reboot') {
    throw new CronError(
      "@reboot is not supported, because a schedule does not belong to one machine; start the workflow from your start-up script, or run it once with '@at 2027-01-01T17:00'",
    );
  }
  if (!MACROS.has(keyword)) {
    throw new CronError(
      `${quoted(first)} is not a macro; use one of ${[...MACROS.keys(), '@every', '@at'].join(', ')}`,
    );
  }
  if (rest.length > 0) refuseCommand([first, ...rest], 1);
  return parseCron(first);
}

function refuseCommand(words: readonly string[], start: number): never {
  const [timing, command] = [words.slice(0, start).join(' '), words.slice(start).join(' ')];
  const advice = command.startsWith('#')
    ? 'comment'
    : 'command, which belongs in the workflow that the schedule starts';
  throw new CronError(`${quoted(command)} is not a cron field and looks like a ${advice}; keep only ${quoted(timing)}`);
}
