/** Checks the files against the server: what schedules refer to, and what Conductor cannot hold. */

import { suggestion } from '../../common/suggest.js';
import { NOT_ON_CONDUCTOR } from '../client/server-kind.js';
import { cronsOf } from './crons.js';
import type { Findings } from './findings.js';
import { type Kind, labelOf, ofKind, type Resource } from './kinds.js';
import type { ServerState, StoredResource } from './server-state.js';
import { problemOnConductor } from './to-conductor.js';

export function checkReferences(resources: readonly Resource[], server: ServerState, findings: Findings): void {
  const everything = (kind: Kind): StoredResource[] => [
    ...server[kind],
    ...ofKind(resources, kind).map(({ value }) => value),
  ];
  const namesOf = (kind: Kind): Set<string> => new Set(everything(kind).map(({ name }) => name));
  const names = { calendar: namesOf('calendar'), schedule: namesOf('schedule') };
  const workflows = new Set(
    everything('workflow').flatMap((each) => [`workflow ${each.name}`, labelOf('workflow', each)]),
  );

  for (const { value, entry } of ofKind(resources, 'schedule')) {
    const mustExist = (kind: keyof typeof names, name: string, path: string): void => {
      if (names[kind].has(name)) return;
      const hint = findings.hasRoom && names[kind].size > 0 ? `; ${suggestion(name, names[kind])}` : '';
      findings.error(entry, { path, message: `no ${kind} '${name}' is in the files or on the server${hint}` });
    };
    for (const [index, name] of value.policy?.excludeCalendars?.entries() ?? []) {
      mustExist('calendar', name, `policy.excludeCalendars.${index}`);
    }
    for (const [index, { schedule }] of value.policy?.dependsOn?.entries() ?? []) {
      mustExist('schedule', schedule, `policy.dependsOn.${index}.schedule`);
    }
    const request = value.startWorkflowRequest;
    const wanted = request.version ? labelOf('workflow', request) : `workflow ${request.name}`;
    // A current Downbeat gives this warning itself.
    if (!server.defaultZone && !request.workflowDef && !workflows.has(wanted)) {
      findings.warn(entry, {
        path: 'startWorkflowRequest.name',
        message: `${wanted} is not defined; each start fails until it is`,
      });
    }
  }
}

/** Definitions are never pruned, so reverting the commit that added a version leaves that version in use. */
export function noteLaterVersions(resources: readonly Resource[], server: ServerState, findings: Findings): void {
  const byVersion = ofKind(resources, 'workflow').sort((a, b) => a.value.version - b.value.version);
  const latestInFiles = new Map(byVersion.map((resource) => [resource.value.name, resource]));
  for (const stored of server.workflow) {
    const declared = latestInFiles.get(stored.name);
    if (!declared || Number(stored.version ?? 1) <= declared.value.version) continue;
    const effect = 'A start that names no version uses the latest; delete it if the files were rolled back';
    findings.note(declared.entry, `the server also has the later ${labelOf('workflow', stored)}. ${effect}`);
  }
}

/** Conductor would answer 200 and drop what it does not know. */
export function checkFitForConductor(resources: readonly Resource[], findings: Findings, now: number): void {
  for (const { entry } of [...ofKind(resources, 'calendar'), ...ofKind(resources, 'rules')])
    findings.error(entry, { path: '', message: NOT_ON_CONDUCTOR });
  for (const { value, entry } of ofKind(resources, 'schedule')) {
    for (const [index, cron] of cronsOf(value).entries()) {
      const message = problemOnConductor({ ...cron, zoneId: cron.zoneId || value.zoneId }, now);
      const path = value.cronSchedules.length > 0 ? `cronSchedules.${index}.cronExpression` : 'cronExpression';
      if (message) findings.error(entry, { path, message });
    }
    if (Object.keys(value.policy ?? {}).length > 0)
      findings.error(entry, { path: 'policy', message: NOT_ON_CONDUCTOR });
    if (value.tags?.length) findings.error(entry, { path: 'tags', message: NOT_ON_CONDUCTOR });
    if (value.pausedUntil)
      findings.error(entry, { path: 'pausedUntil', message: 'a pause in Conductor does not end by itself' });
  }
}
