/** `downbeat apply` and `downbeat diff`: read files, check all of them, and then save or show what differs. */

import type { Command } from 'commander';
import { parseInput } from '../../wire/fields.js';
import { ownerName } from '../../wire/ownership.js';
import { prepare, withExamples } from '../action.js';
import { actOnServer, type Context, withUrlOption } from '../client/connect.js';
import { EXIT, Failure } from '../failure.js';
import { checkRules } from '../resources/check-rules.js';
import { askForWarnings } from '../resources/check-warnings.js';
import { checkWorkflows } from '../resources/check-workflows.js';
import { readEntries } from '../resources/files.js';
import { Findings } from '../resources/findings.js';
import { keepHeapSmall } from '../resources/heap.js';
import { KINDS, ofKind, type Resource } from '../resources/kinds.js';
import { resourceParser } from '../resources/parse.js';
import { planChanges } from '../resources/plan.js';
import { withDefaults } from '../resources/plan-schedule.js';
import { planDeletions, prune } from '../resources/prune.js';
import { checkFitForConductor, checkReferences, noteLaterVersions } from '../resources/references.js';
import { type Outcome, report } from '../resources/report.js';
import { saveChanges } from '../resources/save.js';
import { listSchedules } from '../resources/schedule-listing.js';
import { readServerState, type ServerState, type StoredSchedule } from '../resources/server-state.js';
import type { Host } from '../terminal/host.js';

interface ApplyOptions {
  owner?: string;
  prune?: boolean;
  force?: boolean;
  strict?: boolean;
  dryRun?: boolean;
  allowUnknownKeys?: boolean;
}

/** Files with fewer resources are read in a moment, and their mistakes are reported without waiting for the server. */
const MANY_RESOURCES = 1000;

function withArguments(command: Command): Command {
  command
    .argument('<file|folder...>', 'YAML or JSON in the shapes of the API; - is standard input')
    .option('--owner <name>', 'manage the resources under this name: omitted fields return to their defaults')
    .option('--prune', "also delete the owner's schedules and calendars that are not in the files")
    .option('--force', "take over another owner's resources, prune with empty files, or shorten retention")
    .option('--strict', 'treat warnings as errors')
    .option('--dry-run', 'check the files and show a diff, but change nothing')
    .option('--allow-unknown-keys', 'accept unknown keys in definitions, even those that look misspelt');
  return withUrlOption(prepare(command, 'print the changes as JSON'));
}

export function define(command: Command, host: Host): void {
  withExamples(withArguments(command), 'apply billing.yaml holidays.json', 'apply schedules/ --owner payments --prune');
  actOnServer(command, host, async (context) => {
    const options = command.opts<ApplyOptions>();
    const { outcome, server } = await check(context, command.args, host, options);
    if (options.dryRun) report(context.terminal, outcome, true);
    else await carryOut(context, outcome, server, options);
  });
}

export function defineDiff(command: Command, host: Host): void {
  withExamples(withArguments(command), 'diff schedules/ --owner payments --prune');
  command.addHelpText('after', `It exits with ${EXIT.differences} when apply would change something.`);
  actOnServer(command, host, async (context) => {
    const { outcome } = await check(context, command.args, host, { ...command.opts<ApplyOptions>(), dryRun: true });
    report(context.terminal, outcome, true);
    if (outcome.changes.length > 0 || outcome.deletions?.length) host.setExitCode(EXIT.differences);
  });
}

/** Changes nothing. */
async function check(
  context: Context,
  paths: readonly string[],
  host: Host,
  options: ApplyOptions,
): Promise<{ outcome: Outcome; server: ServerState }> {
  const { api, terminal, clock } = context;
  const { force = false, strict = false, dryRun = false, allowUnknownKeys = false } = options;
  const owner = parseInput(ownerName.optional(), options.owner?.trim(), '--owner');
  if (options.prune && !owner)
    throw new Failure(EXIT.invalid, '--prune needs --owner: it deletes only what that owner manages');
  const findings = new Findings();
  const { declared, server } = await readBothSides(context, paths, host, options, findings);
  if (!server.isDownbeat) checkFitForConductor(declared, findings, clock.now());
  findings.stopIfWrong();
  if ((owner || ofKind(declared, 'rules').length > 0) && !server.defaultZone) {
    throw new Failure(EXIT.invalid, `--owner and retention rules need a newer Downbeat than the server at ${api.url}`);
  }

  const resources = owner ? declared.map((resource) => withDefaults(resource, server.defaultZone)) : declared;
  const pruning = owner && options.prune ? planDeletions(resources, server, owner, findings) : undefined;
  checkReferences(resources, pruning?.remaining ?? server, findings);
  if (owner) noteLaterVersions(resources, server, findings);
  const [warnings, plan] = await Promise.all([
    // Conductor and Downbeat 0.1 have no such route.
    server.defaultZone ? askForWarnings(api, resources, server) : undefined,
    planChanges(resources, server, { now: clock.now(), owner, force, allowUnknownKeys }, findings),
  ]);
  await checkWorkflows(api, plan.changes, findings);
  await checkRules(api, plan.changes, { force, dryRun }, findings);
  for (const resource of resources) {
    for (const warning of warnings?.get(resource) ?? []) findings.warn(resource.entry, warning);
  }
  findings.stopIfWrong(strict);
  for (const warning of [...findings.warnings, ...findings.notes]) terminal.warn(warning);
  return { outcome: { ...plan, deletions: pruning?.deletions }, server };
}

/** Reads the files, and what the server has of their kinds. Its schedules are listed while large files are being read. */
async function readBothSides(
  context: Context,
  paths: readonly string[],
  host: Host,
  options: ApplyOptions,
  findings: Findings,
): Promise<{ declared: Resource[]; server: ServerState }> {
  keepHeapSmall();
  const list = (): Promise<StoredSchedule[]> => listSchedules(context, true, (stored) => stored);
  let listing: Promise<StoredSchedule[]> | undefined;
  const { allowUnknownKeys = false } = options;
  const parse = resourceParser({ now: context.clock.now(), allowUnknownKeys }, findings);
  const declared: Resource[] = [];
  await readEntries(paths, host.stdin, findings, (read) => {
    const resource = parse(read);
    if (resource) declared.push(resource);
    if (listing || resource?.kind !== 'schedule' || declared.length < MANY_RESOURCES) return;
    listing = list();
    // Thrown below, unless the files have mistakes.
    listing.catch(() => {});
  });
  // The listing's progress bar must be gone before a mistake is printed.
  await Promise.allSettled([listing]);
  checkDeclared(declared, options, findings);

  const inFiles = new Set(declared.map(({ kind }) => kind));
  const related = inFiles.has('schedule') || options.prune ? ['workflow', 'calendar', 'schedule'] : [];
  const kinds = KINDS.filter((kind) => inFiles.has(kind) || related.includes(kind));
  const schedules = kinds.includes('schedule') ? await (listing ?? list()) : [];
  return { declared, server: await readServerState(context.api, kinds, schedules) };
}

function checkDeclared(
  resources: readonly Resource[],
  { prune: prunes, force }: ApplyOptions,
  findings: Findings,
): void {
  findings.stopIfWrong();
  if (resources.length > 0 || (prunes && force)) return;
  const hint = prunes
    ? '--prune would delete everything that the owner manages, so it needs --force'
    : 'a folder is searched for .yaml, .yml and .json files';
  throw new Failure(EXIT.invalid, `found nothing to apply; ${hint}`);
}

/** Reports what was done even when a step fails. */
async function carryOut(context: Context, outcome: Outcome, server: ServerState, options: ApplyOptions): Promise<void> {
  const { api, terminal } = context;
  const { changes, deletions = [] } = outcome;
  for (const { kind, name } of deletions)
    terminal.note(`Will delete ${kind} ${name}, which is no longer in the files.`);
  const total = changes.length + deletions.length;
  const done = new Set<object>();
  try {
    await terminal.withProgress('Saving', async (advance) => {
      const finished = (step: object): void => advance(done.add(step).size, total);
      await saveChanges(context, changes, server, { owner: options.owner?.trim(), force: options.force }, finished);
      await prune(api, deletions, finished);
    });
  } finally {
    const isDone = (step: object): boolean => done.has(step);
    report(
      terminal,
      { ...outcome, changes: changes.filter(isDone), deletions: outcome.deletions?.filter(isDone) },
      false,
    );
    if (done.size < total) terminal.note(`Not saved: ${total - done.size}. Apply the files again to save the rest.`);
  }
}
