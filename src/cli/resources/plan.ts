/** Decides what `apply` changes, by comparing each resource with what the server has stored. */

import { isSameJson } from '../../common/changes.js';
import { giveWay, shouldGiveWay } from '../../common/give-way.js';
import type { JsonObject } from '../../common/json.js';
import { dependencyDepths } from './dependencies.js';
import type { Findings } from './findings.js';
import { KINDS, labelOf, ofKind, type Resource } from './kinds.js';
import { normalize } from './normalize.js';
import { planSchedule, type Sides } from './plan-schedule.js';
import type { ServerState, StoredResource, StoredSchedule } from './server-state.js';

export interface PlanOptions {
  now: number;
  /** Makes the files the whole truth for what they contain. */
  owner: string | undefined;
  force: boolean;
  allowUnknownKeys: boolean;
}

export interface Change {
  resource: Resource;
  action: 'create' | 'update';
  /** Changes of one stage need none of each other, and follow those of every lower stage. */
  stage: number;
  /** Normalized, for showing. */
  before: JsonObject | undefined;
  after: JsonObject;
  /** What to send. Undefined when only the owner changes, and the owner is not stored with the resource. */
  body: JsonObject | undefined;
  /** For a schedule that exists. */
  stored?: StoredSchedule;
}

export interface Plan {
  /** In the order of their stages. */
  changes: Change[];
  unchanged: Resource[];
}

export async function planChanges(
  resources: readonly Resource[],
  server: ServerState,
  options: PlanOptions,
  findings: Findings,
): Promise<Plan> {
  const others = KINDS.filter((kind) => kind !== 'schedule');
  const byLabel = new Map(others.flatMap((kind) => server[kind].map((each) => [labelOf(kind, each), each] as const)));
  const schedules = new Map(server.schedule.map((stored) => [stored.name, stored]));
  const depths = dependencyDepths(ofKind(resources, 'schedule'), server, findings);

  const plan: Plan = { changes: [], unchanged: [] };
  for (const resource of resources) {
    const { kind, value } = resource;
    const schedule = kind === 'schedule' ? schedules.get(value.name) : undefined;
    const sides =
      resource.kind === 'schedule'
        ? planSchedule(resource, schedule, server, options, findings)
        : { stored: byLabel.get(labelOf(kind, value)), wanted: value, body: value };
    const change = compare(resource, sides, server, options, findings);
    // The rules go last, after schedules of any depth.
    const stage =
      kind === 'rules' ? Infinity : KINDS.indexOf(kind) + (kind === 'schedule' ? (depths.get(value.name) ?? 0) : 0);
    if (change) plan.changes.push({ ...change, resource, stage, stored: schedule });
    else plan.unchanged.push(resource);
    if (shouldGiveWay()) await giveWay();
  }
  plan.changes.sort((a, b) => Number(a.stage > b.stage) - Number(a.stage < b.stage));
  return plan;
}

/** Undefined when nothing changes. */
function compare(
  { kind, value, entry }: Resource,
  { stored, wanted, body }: Sides,
  server: ServerState,
  { owner, force, allowUnknownKeys }: PlanOptions,
  findings: Findings,
): Pick<Change, 'action' | 'before' | 'after' | 'body'> | undefined {
  // Conductor drops the keys that it does not know, so they would differ again after every apply.
  const dropsUnknown = server.usesConductor && !allowUnknownKeys;
  const [before, after] = [stored && normalize(kind, stored, dropsUnknown), normalize(kind, wanted, dropsUnknown)];
  const differs = !before || stored?.unreadable !== undefined || !isSameJson(before, after);
  const carriesOwner = kind === 'schedule' || kind === 'calendar';
  const current = carriesOwner ? ownerIn(stored) : server.ownerOf(kind, value.name);

  const isForeign = current !== undefined && current !== owner;
  // Several teams may declare the same definition, as long as they agree on it.
  if (isForeign && !differs && (owner === undefined || kind === 'task' || kind === 'workflow') && !force)
    return undefined;
  if (isForeign && !force) {
    const problem = `${labelOf(kind, value)}: managed by '${current}'`;
    if (owner !== undefined) findings.conflict(entry, `${problem}; --force takes it over`);
    else if (kind === 'rules') findings.conflict(entry, `${problem}; use --owner ${current}, or --force`);
    else findings.warn(entry, { path: '', message: `${problem}, whose next apply will undo this change` });
  }

  const action = before ? 'update' : 'create';
  if (owner === undefined || owner === current) return differs ? { action, before, after, body } : undefined;
  return {
    action,
    before: before && { ...before, managedBy: current },
    after: { ...after, managedBy: owner },
    body: differs || carriesOwner ? body : undefined,
  };
}

const ownerIn = (stored: StoredResource | undefined): string | undefined =>
  typeof stored?.managedBy === 'string' ? stored.managedBy : undefined;
