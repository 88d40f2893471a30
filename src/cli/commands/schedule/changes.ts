/** `downbeat schedule log` and `rollback`. */

import type { Command } from 'commander';
import { z } from 'zod';
import { isJsonObject, type JsonObject } from '../../../common/json.js';
import { type ChangeEntry, changePage } from '../../../wire/changes.js';
import { integer, parseInput } from '../../../wire/fields.js';
import { withExamples } from '../../action.js';
import { understand } from '../../client/api.js';
import { actOnServer, type Context } from '../../client/connect.js';
import { schedulePath } from '../../client/routes.js';
import { isDownbeat } from '../../client/server-kind.js';
import { EXIT, Failure } from '../../failure.js';
import { normalize } from '../../resources/normalize.js';
import { showDiff } from '../../resources/write.js';
import type { Host } from '../../terminal/host.js';
import { timeIn } from '../../terminal/wording.js';

const PAGE_SIZE = 100;

export function defineLog(command: Command, host: Host): void {
  command
    .description('Show who changed a schedule, newest first; also after it was deleted')
    .argument('<name>')
    .option('--diff', 'show what each change did')
    .option('--limit <count>', 'how many changes', '20');
  withExamples(command, 'schedule log nightly', 'schedule log nightly --diff --limit 3');
  actOnServer(command, host, async (context) => {
    const { terminal } = context;
    const { diff, limit } = command.opts<{ diff?: boolean; limit: string }>();
    const entries = await readLog(context, command.args[0] ?? '', parseInput(integer(1, 100_000), limit, '--limit'));
    terminal.report(entries, () => {
      const heads = ['REVISION', 'TIME', 'ACTION', 'ACTOR', 'ADDRESS'];
      const rowOf = ({ revision, time, action, actor, address }: ChangeEntry): (string | number | undefined)[] => [
        revision,
        timeIn('UTC', time),
        action,
        actor || undefined,
        address,
      ];
      if (!diff || entries.length === 0) return terminal.table(heads, entries.map(rowOf), 'No changes are recorded.');
      for (const entry of entries)
        showDiff(terminal, headingOf(entry), shown(entry, entry.before), shown(entry, entry.after));
    });
  });
}

async function readLog({ api }: Context, name: string, limit: number): Promise<ChangeEntry[]> {
  await needChangeLog(api);
  const entries: ChangeEntry[] = [];
  let after: string | undefined;
  do {
    const size = Math.min(PAGE_SIZE, limit - entries.length);
    const page = understand(changePage, await api.get('/changes', { kind: 'schedule', name, size, after }));
    entries.push(...page.results);
    after = page.next;
  } while (after !== undefined && entries.length < limit);
  // Fails for a name that is only a typing mistake.
  if (entries.length === 0) await api.get(schedulePath(name));
  return entries;
}

async function needChangeLog(api: Context['api']): Promise<void> {
  if (!(await isDownbeat(api)))
    throw new Failure(EXIT.invalid, 'this server is Conductor itself, which has no change log');
}

function headingOf({ revision, time, action, actor, address }: ChangeEntry): string {
  const parts = [
    revision && `revision ${revision}:`,
    action,
    `at ${timeIn('UTC', time)}`,
    actor && `by ${actor}`,
    address && `from ${address}`,
  ];
  return parts.filter(Boolean).join(' ');
}

/** An entry with a revision holds the schedule; a run or a backfill holds its request. */
function shown({ revision }: ChangeEntry, side: unknown): JsonObject | undefined {
  if (!isJsonObject(side)) return undefined;
  if (revision === undefined) return side;
  return { ...normalize('schedule', side), managedBy: side.managedBy, pausedByOwner: side.pausedByOwner };
}

const restored = z.looseObject({ paused: z.boolean(), managedBy: z.string().optional() });

export function defineRollback(command: Command, host: Host): void {
  command
    .description('Restore the settings and tags of an earlier revision, or bring back a deleted schedule')
    .argument('<name>')
    .requiredOption('--to <revision>', 'a revision from "schedule log"');
  withExamples(command, 'schedule rollback nightly --to 3');
  actOnServer(command, host, async ({ api, terminal }) => {
    const name = command.args[0] ?? '';
    const to = parseInput(integer(1, Number.MAX_SAFE_INTEGER), command.opts().to, '--to');
    await needChangeLog(api);
    const reply = await api.call('POST', `${schedulePath(name)}/rollback`, { query: { to } });
    const { paused, managedBy } = understand(restored, reply);
    terminal.report(reply, () => terminal.line(`Restored revision ${to} of ${name}`));
    if (paused) terminal.warn(`${name} is paused; downbeat schedule resume ends the pause`);
    if (managedBy)
      terminal.warn(`${name} is managed by '${managedBy}', whose next apply will undo this; change its files too`);
  });
}
