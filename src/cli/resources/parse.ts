/** Turns the files' entries into resources, with every check that needs no server. */

import { z } from 'zod';
import { type FieldProblem, InvalidInput } from '../../common/errors.js';
import { checkStorable, isJsonObject, type JsonObject } from '../../common/json.js';
import { hasSlots, parseExpression, parseZone } from '../../cron/index.js';
import { taskDef, workflowDef } from '../../wire/definitions.js';
import { name, parseInput } from '../../wire/fields.js';
import { RULES_NAME } from '../../wire/ownership.js';
import { scheduleInput, tags } from '../../wire/schedule.js';
import { calendarInput, normalizeCalendar } from '../../wire/schedule-policy.js';
import { taskDefProblems } from '../../wire/task-def-rules.js';
import type { FileEntry, ReadEntry } from './documents.js';
import type { Findings } from './findings.js';
import {
  HOW_TO_RECOGNIZE,
  type Kind,
  kindOf,
  labelOf,
  type Parsed,
  type Resource,
  type TaggedSchedule,
} from './kinds.js';
import { rulesFile } from './layout.js';
import { unknownKeys } from './unknown-keys.js';

export interface ParseOptions {
  now: number;
  allowUnknownKeys: boolean;
}

const optionalTags = tags.optional();
const named = z.object({ name: name.refine((text) => !/^\.\.?$/.test(text), 'is reserved: no URL could reach it') });

/** Parses one entry at a time. It returns undefined for an entry with mistakes, which go to `findings`. */
export function resourceParser(options: ParseOptions, findings: Findings): (read: ReadEntry) => Resource | undefined {
  const byLabel = new Map<string, FileEntry>();
  return ({ entry, value }) => {
    try {
      const parsed = parseEntry(entry, value, options, findings);
      const label = labelOf(parsed.kind, parsed.value);
      const first = byLabel.get(label);
      if (first) throw InvalidInput.at('name', `${label} is also declared at ${first.placeOf('name')}`);
      byLabel.set(label, entry);
      return { entry, ...parsed };
    } catch (error) {
      if (!(error instanceof InvalidInput)) throw error;
      for (const problem of error.problems) findings.error(entry, inFileTerms(problem));
      return undefined;
    }
  };
}

function inFileTerms({ path, message }: FieldProblem): FieldProblem {
  const needsQuotes = /expected string, received (number|bigint|boolean)/.test(message);
  return { path: path === 'body' ? '' : path, message: needsQuotes ? 'must be text; put it in quotes' : message };
}

function refuse(problems: readonly FieldProblem[]): void {
  if (problems.length > 0) throw new InvalidInput(problems);
}

function parseEntry(
  entry: FileEntry,
  value: unknown,
  { now, allowUnknownKeys }: ParseOptions,
  findings: Findings,
): Parsed {
  const kind = isJsonObject(value) && kindOf(value);
  if (!kind) throw InvalidInput.at('', `cannot tell what this is: ${HOW_TO_RECOGNIZE}`);
  checkStorable(value);
  const { errors, warnings } = unknownKeys(kind, value, allowUnknownKeys);
  refuse(errors);
  for (const warning of warnings) findings.warn(entry, warning);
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
      return { kind, value: { ...normalizeCalendar(parseInput(calendarInput, value)), ...parseInput(named, value) } };
    case 'rules':
      return { kind, value: { name: RULES_NAME, ...parseInput(rulesFile, value) } };
    case 'schedule': {
      const schedule = parseInput(scheduleInput, value);
      return {
        kind,
        value: Object.assign(schedule, { tags: parseInput(optionalTags, value.tags ?? undefined, 'tags') }),
      };
    }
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
