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
import { readServerState, type ServerState, type StoredSchedule } from '../resources/server-state.js';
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
  const kinds = options.endingBefore === undefined ? kindsIn(options.only) : (['schedule'] as const);
  const bound = boundsFrom(options, context.clock.now());
  const server = await readServerState(context, kinds, options.endingBefore === undefined);
  const leftOut = server.schedule.flatMap((stored) =>
    stored.unreadable ? [`schedule ${stored.name}: ${stored.unreadable}`] : [],
  );
  const bounded = readableSchedules(context, server).map((stored) => bound(stored, server));
  const changed = options.forConductor
    ? { schedule: convertAll(context, bounded, leftOut), calendar: [] }
    : { schedule: bounded };
  const all = kinds.flatMap((kind) => inOrder(kind, { ...server, ...changed }[kind]));
  await write(context, all, options.output);

  if (leftOut.length === 0) return;
  const why = options.forConductor ? 'Conductor' : 'the server';
  throw new Failure(EXIT.failed, `left out ${counted(leftOut.length, 'schedule')} that ${why} cannot read`, leftOut);
}

/** Adds the schedules that cannot be converted to `leftOut`. */
function convertAll({ terminal, clock }: Context, schedules: StoredSchedule[], leftOut: string[]): StoredSchedule[] {
  return schedules.flatMap((stored) => {
    const converted = toConductor(stored, clock.now());
    if ('problem' in converted) {
      leftOut.push(`schedule ${stored.name}: ${converted.problem}`);
      return [];
    }
    const dropped = converted.dropped.join(', ');
    if (dropped) terminal.warn(`schedule ${stored.name}: written without ${dropped}, which Conductor does not have`);
    return [converted.schedule];
  });
}

function kindsIn(list: string | undefined): readonly Kind[] {
  if (list === undefined) return KINDS.filter((kind) => kind !== 'rules');
  const words = new Set(list.split(',').map((word) => pluralOf(word.trim().toLowerCase())));
  const kinds = KINDS.filter((kind) => words.has(pluralOf(kind)));
  if (kinds.length === words.size) return kinds;
  throw new Failure(EXIT.invalid, `--only takes some of ${KIND_NAMES}`);
}

function boundsFrom(
  options: ExportOptions,
  now: number,
): (stored: StoredSchedule, server: ServerState) => StoredSchedule {
  const given = options.startingAt ?? options.endingBefore;
  if (given === undefined) return (stored) => stored;
  const option = options.startingAt === undefined ? '--ending-before' : '--starting-at';
  const cutOver = wholeSecondFrom(parseInput(instant, given, option));
  if (cutOver <= now)
    throw new Failure(EXIT.invalid, `${option} must lie ahead, with time to apply both files before it`);
  if (options.startingAt !== undefined) return (stored) => startingAt(stored, cutOver);
  return (stored, { isDownbeat }) =>
    isDownbeat ? endingBefore(stored, cutOver) : endingBeforeOnConductor(stored, cutOver, now);
}

function readableSchedules({ terminal }: Context, server: ServerState): StoredSchedule[] {
  if (server.isDownbeat) return server.schedule.filter((stored) => !stored.unreadable);
  const adapted = server.schedule.map(fromConductor);
  for (const warning of adapted.flatMap(({ warnings }) => warnings)) terminal.warn(warning);
  return adapted.map(({ schedule }) => schedule);
}

/** The same order on every server and machine, so that two exports can be compared. */
function inOrder(kind: Kind, stored: readonly JsonObject[]): JsonObject[] {
  return stored
    .map((each) => ({ label: labelOf(kind, each), normalized: normalize(kind, each) }))
    .sort((a, b) => (a.label < b.label ? -1 : 1))
    .map(({ normalized }) => normalized);
}

async function write({ terminal }: Context, all: readonly JsonObject[], file: string | undefined): Promise<void> {
  const asJson = terminal.wantsJson || /\.json$/i.test(file ?? '');
  const lines = asJson ? jsonLines(all) : all.flatMap((each) => ['---', ...yamlLines(each)]);
  if (file === undefined) return terminal.lines(lines);
  await writeFile(file, `${lines.join('\n')}\n`).catch((error: unknown) => {
    throw new Failure(EXIT.failed, `cannot write ${file}: ${messageOf(error)}`);
  });
  terminal.note(`Wrote ${counted(all.length, 'item')} to ${file}.`);
}
