/** Turns the files' entries into resources, with every check that needs no server. */

import { z } from 'zod';
import { type FieldProblem, InvalidInput } from '../../common/errors.js';
import { checkStorable, isJsonObject, type JsonObject } from '../../common/json.js';
import { hasSlots, parseExpression, parseZone } from '../../cron/index.js';
import { taskDef, workflowDef } from '../../wire/definitions.js';
import { name, parseInput } from '../../wire/fields.js';
import { scheduleInput, tags } from '../../wire/schedule.js';
import { calendarInput } from '../../wire/schedule-policy.js';
import { taskDefProblems } from '../../wire/task-def-rules.js';
import type { Entry } from './documents.js';
import type { Findings } from './findings.js';
import {
  HOW_KINDS_ARE_TOLD,
  type Kind,
  kindOf,
  labelOf,
  type Parsed,
  type Resource,
  type TaggedSchedule,
} from './kinds.js';
import { unknownKeys } from './unknown-keys.js';

export interface ParseOptions {
  now: number;
  allowUnknownKeys: boolean;
}

const named = z.object({ name: name.refine((text) => !/^\.\.?$/.test(text), 'is reserved: no URL could reach it') });

export function parseResources(entries: readonly Entry[], options: ParseOptions, findings: Findings): Resource[] {
  const byLabel = new Map<string, Resource>();
  for (const entry of entries) {
    try {
      const parsed = parseEntry(entry.value, options);
      const label = labelOf(parsed.kind, parsed.value);
      const first = byLabel.get(label)?.entry;
      if (first) throw InvalidInput.at('name', `${label} is also declared at ${first.placeOf('name')}`);
      byLabel.set(label, { ...parsed, entry });
    } catch (error) {
      if (!(error instanceof InvalidInput)) throw error;
      for (const problem of error.problems) findings.error(entry, inFileTerms(problem));
    }
  }
  return [...byLabel.values()];
}

function inFileTerms({ path, message }: FieldProblem): FieldProblem {
  const needsQuotes = /expected string, received (number|bigint|boolean)/.test(message);
  return { path: path === 'body' ? '' : path, message: needsQuotes ? 'must be text; put it in quotes' : message };
}

function refuse(problems: readonly FieldProblem[]): void {
  if (problems.length > 0) throw new InvalidInput(problems);
}

function parseEntry(value: unknown, { now, allowUnknownKeys }: ParseOptions): Parsed {
  const kind = isJsonObject(value) && kindOf(value);
  if (!kind) throw InvalidInput.at('', `cannot tell what this is: ${HOW_KINDS_ARE_TOLD}`);
  checkStorable(value);
  refuse(unknownKeys(kind, value, allowUnknownKeys));
  const parsed = parseAs(kind, value);
  if (parsed.kind === 'task') refuse(taskDefProblems(parsed.value));
  if (parsed.kind === 'schedule') refuse(cronsThatNeverFire(parsed.value, now));
  return parsed;
}

function parseAs(kind: Kind, value: JsonObject): Parsed {
  switch (kind) {
    case 'task':
      return { kind, value: parseInput(taskDef, value) };
    case 'workflow':
      return { kind, value: parseInput(workflowDef, value) };
    case 'calendar':
      return { kind, value: { ...parseInput(calendarInput, value), ...parseInput(named, value) } };
    case 'schedule':
      return {
        kind,
        value: {
          ...parseInput(scheduleInput, value),
          tags: parseInput(tags.optional(), value.tags ?? undefined, 'tags'),
        },
      };
  }
}

function cronsThatNeverFire(schedule: TaggedSchedule, now: number): FieldProblem[] {
  const crons = [
    { path: 'cronExpression', cronExpression: schedule.cronExpression, zoneId: schedule.zoneId },
    ...schedule.cronSchedules.map((cron, index) => ({ path: `cronSchedules.${index}.cronExpression`, ...cron })),
  ];
  return crons.flatMap(({ path, cronExpression, zoneId }) => {
    const zone = parseZone(zoneId || schedule.zoneId || 'UTC');
    const fires =
      !cronExpression || hasSlots(parseExpression(cronExpression), zone, now, schedule.policy?.daylightSaving);
    return fires ? [] : [{ path, message: 'this cron never fires' }];
  });
}
