/** Reads the parameters of the workflow search. What is not understood is refused, never ignored. */

import { InvalidInput } from '../common/errors.js';
import { type Clause, parseSearchQuery, parseSort } from '../wire/search-query.js';
import { workflowStatus } from '../wire/start-request.js';
import type { Filter, Search, SearchField } from './store.js';

export interface SearchRequest {
  query?: string;
  freeText?: string;
  sort?: string;
  start: number;
  size: number;
}

const MAX_LISTED = 1000;

const KINDS: Record<SearchField, 'text' | 'status' | 'number' | 'time'> = {
  workflowId: 'text',
  workflowType: 'text',
  correlationId: 'text',
  idempotencyKey: 'text',
  parentWorkflowId: 'text',
  status: 'status',
  version: 'number',
  startTime: 'time',
  updateTime: 'time',
  endTime: 'time',
};

const isField = (name: string): name is SearchField => Object.hasOwn(KINDS, name);
const FIELDS = new Map<string, SearchField>([
  ...Object.keys(KINDS)
    .filter(isField)
    .map((field): [string, SearchField] => [field.toLowerCase(), field]),
  ['', 'workflowType'],
  ['workflowname', 'workflowType'],
  ['createtime', 'startTime'],
]);

function fieldNamed(name: string, path: string): SearchField {
  const field = FIELDS.get(name.toLowerCase());
  if (field) return field;
  throw InvalidInput.at(
    path,
    `${JSON.stringify(name.slice(0, 50))} is not a field; use one of ${Object.keys(KINDS).join(', ')}`,
  );
}

function statusFrom(text: string): string {
  const status = workflowStatus.safeParse(text.toUpperCase()).data;
  if (!status) throw InvalidInput.at('query', `status must be one of ${workflowStatus.options.join(', ')}`);
  return status;
}

function numberFrom(text: string, field: SearchField): number {
  const isTime = KINDS[field] === 'time';
  const isIso = isTime && /^\d{4}-\d\d-\d\dT.+(Z|[+-]\d\d:\d\d)$/.test(text);
  const value = isIso ? Date.parse(text) : /^-?\d+$/.test(text) ? Number(text) : Number.NaN;
  if (Number.isNaN(value)) {
    throw InvalidInput.at(
      'query',
      `${field} must be ${isTime ? 'epoch milliseconds, or ISO 8601 with an offset' : 'a whole number'}`,
    );
  }
  // Java clients spell "no bound" as the largest long.
  return Math.max(Number.MIN_SAFE_INTEGER, Math.min(value, Number.MAX_SAFE_INTEGER));
}

function filterFrom({ field: name, operator, values }: Clause): Filter {
  const field = fieldNamed(name, 'query');
  if (values.length > MAX_LISTED) throw InvalidInput.at('query', `IN may list at most ${MAX_LISTED} values`);
  if (KINDS[field] === 'text') return { field, operator, values };
  if (KINDS[field] === 'status') return { field, operator, values: values.map(statusFrom) };
  return { field, operator, values: values.map((text) => numberFrom(text, field)) };
}

export function searchFrom({ query, freeText = '', sort, start, size }: SearchRequest): Search {
  const text = freeText.trim().replace(/^"(.*)"$/s, '$1');
  const order = parseSort(sort).map(({ field = 'startTime', descending }) => ({
    field: fieldNamed(field, 'sort'),
    descending,
  }));
  return {
    filters: parseSearchQuery(query).map(filterFrom),
    text: text === '' || text === '*' ? undefined : text,
    order: order.length > 0 ? order : [{ field: 'startTime', descending: true }],
    start,
    size,
  };
}
