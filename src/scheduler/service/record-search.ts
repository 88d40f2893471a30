/** Conductor's history query, as conditions on records. */

import { InvalidInput } from '../../common/errors.js';
import { instant, parseInput } from '../../wire/fields.js';
import { RECORD_STATES } from '../../wire/schedule-history.js';
import { type Clause, parseSearchQuery, parseSort } from '../../wire/search-query.js';
import type { RecordCondition, RecordField, RecordSearch } from '../record-store.js';

export interface RecordQuery {
  query?: string;
  freeText?: string;
  sort?: string;
  start: number;
  size: number;
}

const FIELDS: RecordField[] = [
  'scheduleName',
  'state',
  'scheduledTime',
  'executionTime',
  'workflowName',
  'workflowId',
  'executionId',
];
/** A bare word, and what clients say by analogy with the workflow search. */
const ALIASES = new Map<string, RecordField>([
  ['', 'scheduleName'],
  ['name', 'scheduleName'],
  ['status', 'state'],
  ['workflowtype', 'workflowName'],
  ['starttime', 'scheduledTime'],
]);

export function recordSearchOf({ query, freeText = '', sort, start, size }: RecordQuery): RecordSearch {
  const order = parseSort(sort).map(({ field = 'scheduledTime', descending }) => ({
    field: fieldOf(field, 'sort'),
    descending,
  }));
  return {
    conditions: parseSearchQuery(query).map(conditionOf),
    freeText: ['', '*'].includes(freeText.trim()) ? undefined : freeText.trim().replace(/^"(.*)"$/s, '$1'),
    order: order.length > 0 ? order : [{ field: 'scheduledTime', descending: true }],
    start,
    size,
  };
}

function fieldOf(given: string, parameter: string): RecordField {
  const lowered = given.toLowerCase();
  const field = FIELDS.find((known) => known.toLowerCase() === lowered) ?? ALIASES.get(lowered);
  if (!field) throw InvalidInput.at(parameter, `there is no field "${given}"; the fields are ${FIELDS.join(', ')}`);
  return field;
}

function conditionOf({ field: given, operator, values: texts }: Clause): RecordCondition {
  const field = fieldOf(given, 'query');
  const isTime = field === 'scheduledTime' || field === 'executionTime';
  const values = isTime ? texts.map(timeOf) : field === 'state' ? texts.map(stateOf) : texts;
  return operator === 'IN' ? { field, operator, values } : { field, operator, value: values[0] ?? '' };
}

function timeOf(text: string): number {
  return /^-?\d{1,15}$/.test(text) ? Number(text) : parseInput(instant, text, 'query');
}

function stateOf(text: string): string {
  const state = RECORD_STATES.find((known) => known === text.toUpperCase());
  if (!state) throw InvalidInput.at('query', `there is no state "${text}"; the states are ${RECORD_STATES.join(', ')}`);
  return state;
}
