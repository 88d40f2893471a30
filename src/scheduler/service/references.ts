/** Keeps the calendars, channels and schedules that policies name in existence, and dependencies free of cycles. */

import { channelNamed, unknownChannel } from '../../common/alert-routing.js';
import { InvalidInput } from '../../common/errors.js';
import type { Policy } from '../../wire/schedule-policy.js';
import type { ScheduleReader } from '../due-queue.js';
import type { WorkflowSchedule } from '../model.js';
import type { Rules } from '../plan/plan.js';

function upstreamsOf(policy: Policy | undefined): string[] {
  return policy?.dependsOn?.map(({ schedule }) => schedule) ?? [];
}

export async function unknownCalendar(
  reader: ScheduleReader,
  orgId: string,
  policy: Policy | undefined,
): Promise<InvalidInput | undefined> {
  const names = policy?.excludeCalendars ?? [];
  const known = names.length > 0 ? await reader.calendars(orgId, names) : [];
  const knownNames = new Set(known.map(({ name }) => name));
  const index = names.findIndex((name) => !knownNames.has(name));
  return index < 0
    ? undefined
    : InvalidInput.at(`policy.excludeCalendars.${index}`, `there is no calendar '${names[index]}'`);
}

function unknownAlertChannel({ alertChannels: known }: Rules, policy: Policy | undefined): InvalidInput | undefined {
  const name = known && policy?.alertChannels?.find((named) => !channelNamed(known, named));
  return known && name !== undefined ? InvalidInput.at('policy.alertChannels', unknownChannel(known, name)) : undefined;
}

/** The schedules of one save may name each other in any order. Returns the refusals, by name. */
export async function refuseBadReferences(
  reader: ScheduleReader,
  orgId: string,
  schedules: readonly WorkflowSchedule[],
  rules: Rules,
): Promise<Map<string, InvalidInput>> {
  const graph = new DependencyGraph(
    reader,
    orgId,
    new Map(schedules.map(({ name, policy }) => [name, upstreamsOf(policy)])),
  );
  const refused = new Map<string, InvalidInput>();
  const refuse = (name: string, refusal: InvalidInput | undefined): void => {
    if (!refusal) return;
    refused.set(name, refusal);
    graph.withdraw(name);
  };
  for (const { name, policy } of schedules)
    refuse(name, unknownAlertChannel(rules, policy) ?? (await unknownCalendar(reader, orgId, policy)));

  // One refusal can take away what another schedule relied on.
  const dependents = schedules.filter(({ policy }) => policy?.dependsOn?.length);
  for (let before = -1; before < refused.size; ) {
    before = refused.size;
    for (const { name } of dependents) if (!refused.has(name)) refuse(name, await graph.problemWith(name));
  }
  return refused;
}

class DependencyGraph {
  private readonly stored = new Map<string, string[] | undefined>();
  private acyclic = new Set<string>();

  constructor(
    private readonly reader: ScheduleReader,
    private readonly orgId: string,
    private readonly proposed: Map<string, string[]>,
  ) {}

  withdraw(name: string): void {
    this.proposed.delete(name);
    this.acyclic = new Set();
  }

  async problemWith(name: string): Promise<InvalidInput | undefined> {
    for (const [index, upstream] of (this.proposed.get(name) ?? []).entries()) {
      const path = `policy.dependsOn.${index}.schedule`;
      if (!(await this.upstreams(upstream))) return InvalidInput.at(path, `there is no schedule '${upstream}'`);
      const way = await this.wayTo(name, upstream, new Set());
      if (way) return InvalidInput.at(path, `this would make a cycle: ${[name, ...way].slice(0, 20).join(' -> ')}`);
    }
    if ((this.proposed.get(name) ?? []).every((upstream) => this.acyclic.has(upstream))) this.acyclic.add(name);
    return undefined;
  }

  private async wayTo(goal: string, from: string, visited: Set<string>): Promise<string[] | undefined> {
    if (from === goal) return [goal];
    if (visited.has(from) || this.acyclic.has(from)) return undefined;
    visited.add(from);
    const upstreams = (await this.upstreams(from)) ?? [];
    for (const upstream of upstreams) {
      const way = await this.wayTo(goal, upstream, visited);
      if (way) return [from, ...way];
    }
    if (upstreams.every((upstream) => this.acyclic.has(upstream))) this.acyclic.add(from);
    return undefined;
  }

  /** Undefined when there is no such schedule. */
  private async upstreams(name: string): Promise<string[] | undefined> {
    if (this.proposed.has(name)) return this.proposed.get(name);
    if (!this.stored.has(name)) {
      const schedule = await this.reader.dao.findScheduleByName(this.orgId, name);
      this.stored.set(name, schedule && upstreamsOf(schedule.policy));
    }
    return this.stored.get(name);
  }
}
