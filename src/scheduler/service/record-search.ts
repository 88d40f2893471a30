/** Conductor's history query, as conditions on records. */

import { InvalidInput } from '../../common/errors.js';
import { type Batches, batchesToRead, mapBatches, type StreamedPage } from '../../common/lists.js';
import { instant, parseInput } from '../../wire/fields.js';
import { type ExecutionRecord, RECORD_STATES, type SlotRecord } from '../../wire/schedule-history.js';
import { type Clause, parseSearchQuery, parseSort } from '../../wire/search-query.js';
import { workflowStatus } from '../../wire/start-request.js';
import { STATES } from '../history/outcomes.js';
import type { RecordCondition, RecordField, RecordSearch } from '../record-store.js';
import type { Context } from './context.js';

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

/** Only the three states that Conductor's clients know. */
export async function searchRecords(
  context: Context,
  query: RecordQuery,
  signal?: AbortSignal,
): Promise<StreamedPage<ExecutionRecord>> {
  const { totalHits, results } = await context.records.search(context.org.getOrgId(), recordSearchOf(query), signal);
  const records = results.map(({ orgId: _, origin: __, ...record }) => record);
  return { totalHits, results: withRequests(context, records) };
}

/** Adds the start request, which may be large, to each record that still has one. */
export function withRequests<Shown extends ExecutionRecord | SlotRecord>(
  { records: store, org }: Context,
  records: readonly Shown[],
): Batches<Shown> {
  const orgId = org.getOrgId();
  const idOf = ({ executionId }: Shown): string => executionId;
  return mapBatches(
    batchesToRead(records, idOf, (ids) => store.requestSizes(orgId, ids)),
    async (batch) => {
      const requests = await store.requests(orgId, batch.map(idOf));
      return batch.map((record) => ({ ...record, startWorkflowRequest: requests.get(record.executionId) }));
    },
  );
}

function recordSearchOf({ query, freeText = '', sort, start, size }: RecordQuery): RecordSearch {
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
  if (given.toLowerCase() === 'status') return statusCondition(operator, texts);
  const field = fieldOf(given, 'query');
  const isTime = field === 'scheduledTime' || field === 'executionTime';
  const values = isTime ? texts.map(timeOf) : field === 'state' ? texts.map(stateOf) : texts;
  return operator === 'IN' ? { field, operator, values } : { field, operator, value: values[0] ?? '' };
}

/** Conductor's command line asks for a run's status. A record's own state is still accepted, and FAILED is both. */
function statusCondition(operator: Clause['operator'], texts: readonly string[]): RecordCondition {
  if (!['=', '!=', 'IN'].includes(operator)) throw InvalidInput.at('query', 'status takes =, != or IN');
  const words = texts.map((text) => text.toUpperCase());
  const known = new Set<string>([...RECORD_STATES, ...workflowStatus.options]);
  const wrong = words.find((word) => !known.has(word));
  if (wrong) throw InvalidInput.at('query', `there is no status "${wrong}"; use one of ${[...known].join(', ')}`);
  return {
    field: 'status',
    operator: operator === '!=' ? 'NOT IN' : 'IN',
    states: RECORD_STATES.filter((state) => words.includes(state)),
    outcomes: workflowStatus.options.filter((status) => words.includes(status)).map((status) => STATES[status]),
  };
}

function timeOf(text: string): number {
  return /^-?\d{1,15}$/.test(text) ? Number(text) : parseInput(instant, text, 'query');
}

function stateOf(text: string): string {
  const state = RECORD_STATES.find((known) => known === text.toUpperCase());
  if (!state) throw InvalidInput.at('query', `there is no state "${text}"; the states are ${RECORD_STATES.join(', ')}`);
  return state;
}
