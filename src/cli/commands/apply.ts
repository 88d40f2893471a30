/** `downbeat apply`: reads files, checks all of them, and then saves what differs. It deletes nothing. */

import type { Command } from 'commander';
import { prepare, withExamples } from '../action.js';
import { actOnServer, type Context, withUrlOption } from '../client/connect.js';
import { EXIT, Failure } from '../failure.js';
import { checkWorkflows } from '../resources/check-workflows.js';
import { readEntries } from '../resources/files.js';
import { Findings } from '../resources/findings.js';
import { type Installation, readInstallation } from '../resources/installation.js';
import { KINDS, labelOf, ofKind, type Resource } from '../resources/kinds.js';
import { parseResources } from '../resources/parse.js';
import { type Change, planChanges } from '../resources/plan.js';
import { checkFitForConductor, checkReferences } from '../resources/references.js';
import { saveChanges } from '../resources/save.js';
import { diffLines } from '../resources/write.js';
import type { Host } from '../terminal/host.js';
import type { Colour, Terminal } from '../terminal/terminal.js';

interface ApplyOptions {
  dryRun?: boolean;
  allowUnknownKeys?: boolean;
}

const DIFF_COLOURS: Record<string, Colour> = { '+': 'green', '-': 'red' };

export function define(command: Command, host: Host): void {
  command
    .argument('<file|folder...>', 'YAML or JSON in the shapes of the API; - is standard input')
    .option('--dry-run', 'check the files and show a diff, but change nothing')
    .option('--allow-unknown-keys', 'send keys of definitions that Downbeat does not know, instead of refusing them');
  withExamples(
    withUrlOption(prepare(command, 'print the changes as JSON')),
    'apply schedules/ --dry-run',
    'apply billing.yaml holidays.json',
  );
  actOnServer(command, host, async (context) => {
    const { dryRun = false, allowUnknownKeys = false } = command.opts<ApplyOptions>();
    const findings = new Findings();
    const entries = await readEntries(command.args, host.stdin, findings);
    const resources = parseResources(entries, { now: context.clock.now(), allowUnknownKeys }, findings);
    findings.stopIfWrong();
    if (resources.length === 0)
      throw new Failure(EXIT.invalid, 'found nothing to apply; a folder is searched for .yaml, .yml and .json files');
    await apply(context, resources, dryRun, findings);
  });
}

async function apply(
  context: Context,
  resources: readonly Resource[],
  dryRun: boolean,
  findings: Findings,
): Promise<void> {
  const { api, terminal, clock } = context;
  const server = await readRelevant(context, resources);
  if (!server.isDownbeat) checkFitForConductor(resources, findings, context.clock.now());
  findings.stopIfWrong();
  checkReferences(resources, server, findings);
  const plan = planChanges(resources, server, clock.now(), findings);
  await checkWorkflows(api, plan, findings);
  findings.stopIfWrong();

  for (const warning of findings.warnings) terminal.warn(warning);
  if (dryRun) return report(terminal, plan, true);
  const due = plan.filter(({ action }) => action !== 'unchanged');
  const unsaved = new Set(due);
  try {
    await terminal.withProgress('Saving', (advance) =>
      saveChanges(context, due, server.isDownbeat, (change) => {
        unsaved.delete(change);
        advance(due.length - unsaved.size, due.length);
      }),
    );
  } finally {
    report(
      terminal,
      plan.filter((change) => !unsaved.has(change)),
      false,
    );
    if (unsaved.size > 0) terminal.note(`Not saved: ${unsaved.size}. Applying the files again takes up the rest.`);
  }
}

function readRelevant(context: Context, resources: readonly Resource[]): Promise<Installation> {
  const schedules = ofKind(resources, 'schedule');
  const isReferredTo = (kind: string): boolean => schedules.length > 0 && kind !== 'task';
  const kinds = KINDS.filter((kind) => isReferredTo(kind) || ofKind(resources, kind).length > 0);
  const tagged = new Set(schedules.flatMap(({ value }) => (value.tags ? [value.name] : [])));
  return readInstallation(context, kinds, (name) => tagged.has(name));
}

function report(terminal: Terminal, changes: readonly Change[], dryRun: boolean): void {
  const asJson = changes.map(({ resource: { kind, value }, action, before, after }) => ({
    kind,
    name: value.name,
    action,
    ...(action === 'unchanged' ? {} : { before, after }),
  }));
  terminal.report({ dryRun, changes: asJson }, () => {
    for (const { resource, action, before, after } of changes) {
      if (action === 'unchanged') continue;
      const label = labelOf(resource.kind, resource.value);
      if (!dryRun) terminal.line(`${action}d ${label}`);
      else showDiff(terminal, `${action} ${label}`, diffLines(before, after));
    }
    const [create, update, unchanged] = ['create', 'update', 'unchanged'].map(
      (wanted) => changes.filter(({ action }) => action === wanted).length,
    );
    terminal.line(
      dryRun
        ? `Dry run: ${create} to create, ${update} to update, ${unchanged} unchanged.`
        : `${create} created, ${update} updated, ${unchanged} unchanged.`,
    );
  });
}

function showDiff(terminal: Terminal, heading: string, lines: readonly string[]): void {
  terminal.line(heading, 'bold');
  for (const line of lines) terminal.line(`${line.charAt(0)} ${line.slice(1)}`, DIFF_COLOURS[line.charAt(0)]);
  terminal.line();
}
