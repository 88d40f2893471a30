/** Mistakes in definitions that have the same effect on every engine. */

import { nearest } from '../common/suggest.js';
import {
  DEFINITION_KEYS,
  type PlacedTask,
  placedTasks,
  type TaskDef,
  type WorkflowDef,
  type WorkflowTask,
} from '../wire/definitions.js';
import { type Warning, warningsUnder } from '../wire/warnings.js';

const MAX_KEYS_COMPARED = 100;

/** Definitions may carry fields that only Conductor knows, so only a near miss of a known field is reported. */
function misspeltKeys(object: object, known: readonly string[]): Warning[] {
  return Object.keys(object)
    .filter((key) => !known.includes(key))
    .slice(0, MAX_KEYS_COMPARED)
    .flatMap((key) => {
      const meant = nearest(key, known);
      return meant ? [{ field: key, message: `The field ${key} is ignored. Did you mean ${meant}?` }] : [];
    });
}

function idleTimeout({ timeoutPolicy, timeoutSeconds }: WorkflowDef | TaskDef, subject: string): Warning[] {
  if (timeoutPolicy !== 'ALERT_ONLY' || timeoutSeconds === 0) return [];
  const message = `timeoutSeconds does not stop the ${subject}, because timeoutPolicy is ALERT_ONLY${subject === 'workflow' ? ' (the default)' : ''}. Set timeoutPolicy to TIME_OUT_WF.`;
  return [{ field: 'timeoutSeconds', message, fix: { field: 'timeoutPolicy', value: 'TIME_OUT_WF' } }];
}

export function taskDefWarnings(definition: TaskDef): Warning[] {
  const { rateLimitPerFrequency, rateLimitFrequencyInSeconds } = definition;
  const warnings = [...idleTimeout(definition, 'task'), ...misspeltKeys(definition, DEFINITION_KEYS.taskDef)];
  if (rateLimitPerFrequency > 0 && rateLimitFrequencyInSeconds === 0) {
    warnings.push({
      field: 'rateLimitPerFrequency',
      message: 'rateLimitPerFrequency has no effect while rateLimitFrequencyInSeconds is 0. Set that to 1 or more.',
      fix: { field: 'rateLimitFrequencyInSeconds', value: 1 },
    });
  }
  return warnings;
}

function joinWarnings({ task, previous }: PlacedTask, refs: ReadonlySet<string>): Warning[] {
  if (task.type !== 'JOIN' || previous?.type === 'FORK_JOIN_DYNAMIC') return [];
  const ref = task.taskReferenceName;
  if (task.joinOn.length === 0) {
    const lasts = previous?.forkTasks.flatMap((branch) => branch.at(-1)?.taskReferenceName ?? []) ?? [];
    const remedy =
      lasts.length > 0 ? `Set joinOn to ${JSON.stringify(lasts.slice(0, 20))}` : 'List the tasks in joinOn';
    return [{ field: 'joinOn', message: `The JOIN ${ref} does not wait, because its joinOn is empty. ${remedy}.` }];
  }
  const unknown = task.joinOn.find((awaited) => !refs.has(awaited));
  if (unknown === undefined) return [];
  const message = `The JOIN ${ref} waits for ${unknown.slice(0, 255)}, but no task has that taskReferenceName.`;
  return [{ field: 'joinOn', message }];
}

function forkWarnings({ task, next }: PlacedTask): Warning[] {
  if (!['FORK_JOIN', 'FORK_JOIN_DYNAMIC'].includes(task.type) || next?.type === 'JOIN') return [];
  return [{ field: 'type', message: `The fork ${task.taskReferenceName} will fail. Add a JOIN task right after it.` }];
}

function ownWarnings(task: WorkflowTask): Warning[] {
  const inline = task.taskDefinition ? warningsUnder('taskDefinition', taskDefWarnings(task.taskDefinition)) : [];
  return [...inline, ...misspeltKeys(task, DEFINITION_KEYS.workflowTask)];
}

export function workflowDefWarnings(definition: WorkflowDef): Warning[] {
  const placed = placedTasks(definition.tasks);
  const refs = new Set(placed.map(({ task }) => task.taskReferenceName));
  // A dynamic fork adds references that are not known yet.
  const isOpenEnded = placed.some(({ task }) => task.type === 'FORK_JOIN_DYNAMIC');
  if (isOpenEnded) for (const { task } of placed) for (const awaited of task.joinOn) refs.add(awaited);
  return [
    ...idleTimeout(definition, 'workflow'),
    ...misspeltKeys(definition, DEFINITION_KEYS.workflowDef),
    ...placed.flatMap((each) =>
      warningsUnder(each.path, [...joinWarnings(each, refs), ...forkWarnings(each), ...ownWarnings(each.task)]),
    ),
  ];
}
