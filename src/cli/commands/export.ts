/** `downbeat export`: writes what a Downbeat or a Conductor holds, as `apply` reads it. */

import { writeFile } from 'node:fs/promises';
import { type Command, Option } from 'commander';
import { messageOf } from '../../common/errors.js';
import type { JsonObject } from '../../common/json.js';
import { instant, parseInput } from '../../wire/fields.js';
import { prepare, withExamples } from '../action.js';
import { actOnServer, type Context, withUrlOption } from '../client/connect.js';
import { EXIT, Failure } from '../failure.js';
import { endingBefore, endingBeforeOnConductor, startingAt, wholeSecondFrom } from '../resources/cut-over.js';
import { fromConductor } from '../resources/from-conductor.js';
import { KINDS, type Kind, labelOf } from '../resources/kinds.js';
import { normalize } from '../resources/normalize.js';
import { listSchedules } from '../resources/schedule-listing.js';
import { readServerState, type StoredSchedule } from '../resources/server-state.js';
import { toConductor } from '../resources/to-conductor.js';
import { jsonLines, yamlLines } from '../resources/write.js';
import type { Host } from '../terminal/host.js';
import { counted } from '../terminal/wording.js';

interface ExportOptions {
  output?: string;
  only?: string;
  forConductor?: boolean;
  startingAt?: string;
  endingBefore?: string;
}

/** A resource as it will be written. */
interface Item {
  label: string;
  text: string;
}

type Conversion = { warnings: string[] } & ({ item: Item } | { leftOut: string });
type Bound = (stored: StoredSchedule, isDownbeat: boolean) => StoredSchedule;

const pluralOf = (kind: string): string => kind.replace(/s?$/, 's');
const KIND_NAMES = KINDS.map(pluralOf).join(', ');

export function define(command: Command, host: Host): void {
  command
    .option('-o, --output <file>', 'write to this file instead of standard output; JSON if it ends in .json')
    .option('--only <kinds>', `some of ${KIND_NAMES}, separated by commas (default: all but rules)`)
    .option('--for-conductor', "for Conductor's own scheduler: six-field crons, and no policies, tags or calendars")
    .option('--starting-at <time>', 'for the new server of a move: bound every schedule to the slots from this time on')
    .addOption(
      new Option(
        '--ending-before <time>',
        'for the old server: only the schedules, bound to the slots before this time',
      ).conflicts(['startingAt', 'only']),
    );
  withExamples(
    withUrlOption(prepare(command, 'write one JSON array instead of YAML')),
    'export > everything.yaml',
    'export --url http://conductor:8080 --only schedules --starting-at 2027-03-01T12:00:00Z -o new.yaml',
  );
  actOnServer(command, host, (context) => exportAll(context, command.opts()));
}

async function exportAll(context: Context, options: ExportOptions): Promise<void> {
  const { api, terminal, clock } = context;
  const kinds: readonly Kind[] = options.endingBefore === undefined ? kindsIn(options.only) : ['schedule'];
  const asJson = terminal.wantsJson || /\.json$/i.test(options.output ?? '');
  const convert = converterFor(options, asJson, clock.now());
  const schedules = kinds.includes('schedule')
    ? await listSchedules(context, options.endingBefore === undefined, convert)
    : [];
  const server = await readServerState(api, kinds, []);
  for (const warning of schedules.flatMap(({ warnings }) => warnings)) terminal.warn(warning);

  const itemsOf = (kind: Kind): Item[] => {
    if (kind === 'schedule') return schedules.flatMap((each) => ('item' in each ? each.item : []));
    if (kind === 'calendar' && options.forConductor) return [];
    return server[kind].map((stored) => itemOf(kind, stored, asJson));
  };
  const texts = kinds.flatMap((kind) => inOrder(itemsOf(kind)));
  await write(context, texts, asJson, options.output);

  const leftOut = schedules.flatMap((each) => ('leftOut' in each ? each.leftOut : []));
  if (leftOut.length === 0) return;
  const why = options.forConductor ? 'Conductor' : 'the server';
  throw new Failure(EXIT.failed, `left out ${counted(leftOut.length, 'schedule')} that ${why} cannot read`, leftOut);
}

function converterFor(
  options: ExportOptions,
  asJson: boolean,
  now: number,
): (stored: StoredSchedule, isDownbeat: boolean) => Conversion {
  const bound = boundsFrom(options, now);
  return (stored, isDownbeat) => {
    const label = labelOf('schedule', stored);
    if (stored.unreadable) return { warnings: [], leftOut: `${label}: ${stored.unreadable}` };
    const { schedule, warnings } = isDownbeat ? { schedule: stored, warnings: [] } : fromConductor(stored);
    const bounded = bound(schedule, isDownbeat);
    if (!options.forConductor) return { warnings, item: itemOf('schedule', bounded, asJson) };

    const converted = toConductor(bounded, now);
    if ('problem' in converted) return { warnings, leftOut: `${label}: ${converted.problem}` };
    const dropped = converted.dropped.join(', ');
    const losses = dropped ? [`${label}: written without ${dropped}, which Conductor does not have`] : [];
    return { warnings: [...warnings, ...losses], item: itemOf('schedule', converted.schedule, asJson) };
  };
}

function kindsIn(list: string | undefined): readonly Kind[] {
  if (list === undefined) return KINDS.filter((kind) => kind !== 'rules');
  const words = new Set(list.split(',').map((word) => pluralOf(word.trim().toLowerCase())));
  const kinds = KINDS.filter((kind) => words.has(pluralOf(kind)));
  if (kinds.length === words.size) return kinds;
  throw new Failure(EXIT.invalid, `--only takes some of ${KIND_NAMES}`);
}

function boundsFrom(options: ExportOptions, now: number): Bound {
  const given = options.startingAt ?? options.endingBefore;
  if (given === undefined) return (stored) => stored;
  const option = options.startingAt === undefined ? '--ending-before' : '--starting-at';
  const cutOver = wholeSecondFrom(parseInput(instant, given, option));
  if (cutOver <= now)
    throw new Failure(EXIT.invalid, `${option} must lie ahead, with time to apply both files before it`);
  if (options.startingAt !== undefined) return (stored) => startingAt(stored, cutOver);
  return (stored, isDownbeat) =>
    isDownbeat ? endingBefore(stored, cutOver) : endingBeforeOnConductor(stored, cutOver, now);
}

/** The text is a YAML document, or an element of a JSON array without its comma. */
function itemOf(kind: Kind, stored: JsonObject, asJson: boolean): Item {
  const value = normalize(kind, stored);
  const lines = asJson ? jsonLines([value]).slice(1, -1) : ['---', ...yamlLines(value)];
  return { label: labelOf(kind, stored), text: lines.join('\n') };
}

/** The same order on every server and machine, so that two exports can be compared. */
function inOrder(items: Item[]): string[] {
  return items.sort((a, b) => (a.label < b.label ? -1 : 1)).map(({ text }) => text);
}

function asJsonArray(texts: readonly string[]): string[] {
  return texts.length === 0 ? ['[]'] : ['[', ...texts.slice(0, -1).map((text) => `${text},`), ...texts.slice(-1), ']'];
}

async function write({ terminal }: Context, texts: string[], asJson: boolean, file: string | undefined): Promise<void> {
  const parts = asJson ? asJsonArray(texts) : texts;
  if (file === undefined) return terminal.lines(parts.flatMap((text) => text.split('\n')));
  await writeFile(file, `${parts.join('\n')}\n`).catch((error: unknown) => {
    throw new Failure(EXIT.failed, `cannot write ${file}: ${messageOf(error)}`);
  });
  terminal.note(`Wrote ${counted(texts.length, 'item')} to ${file}.`);
}
