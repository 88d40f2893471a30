/** Orders schedules by their dependencies, taking the files and the server together. */

import type { Findings } from './findings.js';
import type { ResourceOf } from './kinds.js';
import type { ServerState } from './server-state.js';

/**
 * For each schedule, the length of its longest chain of dependencies once the files are applied. Saved in that order,
 * none names a schedule that does not exist yet, or closes a cycle with one that is about to change.
 */
export function dependencyDepths(
  schedules: readonly ResourceOf<'schedule'>[],
  server: ServerState,
  findings: Findings,
): Map<string, number> {
  const needs = new Map<string, string[]>();
  for (const { name, policy } of [...server.schedule, ...schedules.map(({ value }) => value)]) {
    if (policy || !needs.has(name)) needs.set(name, policy?.dependsOn?.map(({ schedule }) => schedule) ?? []);
  }
  const depths = new Map<string, number>();
  const isUnplaced = (name: string): boolean => needs.has(name) && !depths.has(name);
  const waitsFor = (name: string): string | undefined => needs.get(name)?.find(isUnplaced);
  for (let depth = 0, waiting = [...needs.keys()]; waiting.length > 0; depth++) {
    const ready = waiting.filter((name) => waitsFor(name) === undefined);
    if (ready.length === 0) {
      reportCycle(cycleFrom(waiting[0], waitsFor), schedules, findings);
      break;
    }
    for (const name of ready) depths.set(name, depth);
    waiting = waiting.filter(isUnplaced);
  }
  return depths;
}

function cycleFrom(start: string | undefined, next: (name: string) => string | undefined): string[] {
  const trail: string[] = [];
  for (let name = start; name !== undefined; name = next(name)) {
    if (trail.includes(name)) return [...trail.slice(trail.indexOf(name)), name];
    trail.push(name);
  }
  return trail;
}

function reportCycle(cycle: readonly string[], schedules: readonly ResourceOf<'schedule'>[], findings: Findings): void {
  const culprit = schedules.find(({ value }) => value.policy?.dependsOn && cycle.includes(value.name));
  if (culprit)
    findings.error(culprit.entry, { path: 'policy.dependsOn', message: `makes a cycle: ${cycle.join(' -> ')}` });
}
