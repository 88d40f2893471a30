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
import { essenceOf } from '../resources/essence.js';
import { fromConductor } from '../resources/from-conductor.js';
import { type HeldSchedule, type Installation, readInstallation } from '../resources/installation.js';
import { KINDS, type Kind, labelOf } from '../resources/kinds.js';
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

const KIND_NAMES = KINDS.map((kind) => `${kind}s`).join(', ');

export function define(command: Command, host: Host): void {
  command
    .option('-o, --output <file>', 'write to this file instead of standard output; JSON if it ends in .json')
    .option('--only <kinds>', `some of ${KIND_NAMES}, separated by commas`)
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
  const server = await readInstallation(context, kinds, () => options.endingBefore === undefined);
  const leftOut = server.schedule.flatMap((held) =>
    held.unreadable ? [`schedule ${held.name}: ${held.unreadable}`] : [],
  );
  const bounded = readableSchedules(context, server).map((held) => bound(held, server));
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
function convertAll({ terminal, clock }: Context, schedules: HeldSchedule[], leftOut: string[]): HeldSchedule[] {
  return schedules.flatMap((held) => {
    const converted = toConductor(held, clock.now());
    if ('problem' in converted) {
      leftOut.push(`schedule ${held.name}: ${converted.problem}`);
      return [];
    }
    const dropped = converted.dropped.join(', ');
    if (dropped) terminal.warn(`schedule ${held.name}: written without ${dropped}, which Conductor does not have`);
    return [converted.schedule];
  });
}

function kindsIn(list: string | undefined): readonly Kind[] {
  const words = list?.split(',').map((word) => word.trim().replace(/s$/, '')) ?? KINDS;
  if (words.every((word) => KINDS.some((kind) => kind === word)))
    return KINDS.filter((kind) => words.some((word) => word === kind));
  throw new Failure(EXIT.invalid, `--only takes some of ${KIND_NAMES}`);
}

function boundsFrom(options: ExportOptions, now: number): (held: HeldSchedule, server: Installation) => HeldSchedule {
  const given = options.startingAt ?? options.endingBefore;
  if (given === undefined) return (held) => held;
  const option = options.startingAt === undefined ? '--ending-before' : '--starting-at';
  const cutOver = wholeSecondFrom(parseInput(instant, given, option));
  if (cutOver <= now)
    throw new Failure(EXIT.invalid, `${option} must lie ahead, with time to apply both files before it`);
  if (options.startingAt !== undefined) return (held) => startingAt(held, cutOver);
  return (held, { isDownbeat }) =>
    isDownbeat ? endingBefore(held, cutOver) : endingBeforeOnConductor(held, cutOver, now);
}

function readableSchedules({ terminal }: Context, server: Installation): HeldSchedule[] {
  if (server.isDownbeat) return server.schedule.filter((held) => !held.unreadable);
  const adapted = server.schedule.map(fromConductor);
  for (const warning of adapted.flatMap(({ warnings }) => warnings)) terminal.warn(warning);
  return adapted.map(({ schedule }) => schedule);
}

/** The same order on every server and machine, so that two exports can be compared. */
function inOrder(kind: Kind, held: readonly JsonObject[]): JsonObject[] {
  return held
    .map((each) => ({ label: labelOf(kind, each), essence: essenceOf(kind, each) }))
    .sort((a, b) => (a.label < b.label ? -1 : 1))
    .map(({ essence }) => essence);
}

async function write({ terminal }: Context, all: readonly JsonObject[], file: string | undefined): Promise<void> {
  const asJson = terminal.wantsJson || /\.json$/i.test(file ?? '');
  const lines = asJson ? jsonLines(all) : all.flatMap((each) => ['---', ...yamlLines(each)]);
  if (file === undefined) {
    for (const line of lines) terminal.line(line);
    return;
  }
  await writeFile(file, `${lines.join('\n')}\n`).catch((error: unknown) => {
    throw new Failure(EXIT.failed, `cannot write ${file}: ${messageOf(error)}`);
  });
  terminal.note(`Wrote ${counted(all.length, 'item')} to ${file}.`);
}
