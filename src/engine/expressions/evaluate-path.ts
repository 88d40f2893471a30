/** Follows a path through JSON values. It reads own properties only, and changes nothing. */

import { isJsonObject } from '../../common/json.js';
import type { Budget } from './budget.js';
import { COMPARISONS } from './comparisons.js';
import { FUNCTIONS, STATISTICS } from './functions.js';
import type { Condition, Operand, Path, Step } from './path.js';

export interface Scope {
  /** What a path's first name stands for; undefined when there is no such thing. */
  lookUp(name: string): unknown;
  /** Every name that stands for something. */
  names(): Iterable<string>;
  budget: Budget;
}

/** Represents the document's root, whose members are fetched only when a path names them. */
const ROOT = Symbol('root');
const STEPS_FOR_A_LOOK_UP = 20;

function member(value: unknown, name: string, scope: Scope): unknown {
  if (value === ROOT) return scope.lookUp(name);
  return isJsonObject(value) && Object.hasOwn(value, name) ? value[name] : undefined;
}

function childrenOf(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  return isJsonObject(value) ? Object.values(value) : [];
}

/** With both ends given, Conductor counts from one to the other, so `[1:-1]` is empty and `[-1:1]` wraps around. */
function slice(list: unknown[], from: number | undefined, to: number | undefined): unknown[] {
  if (from === undefined || to === undefined) return list.slice(from, to);
  if (from >= to) return [];
  if (from >= 0 || to < 0) return list.slice(from, to);
  return [...list.slice(from), ...list.slice(0, to)];
}

function selectFields(names: string[], merged: boolean, value: unknown, scope: Scope): unknown[] {
  if (value !== ROOT && !isJsonObject(value)) return [];
  scope.budget.work(names.length);
  const entries = names.map((name) => [name, member(value, name, scope)]).filter(([, field]) => field !== undefined);
  return merged ? [Object.fromEntries(entries)] : entries.map(([, field]) => field);
}

function scan(step: Step, value: unknown, scope: Scope, found: unknown[]): unknown[] {
  if (typeof value !== 'object' || value === null) return found;
  if (scanStopsAt(step, value, scope)) for (const match of select(step, value, scope)) found.push(match);
  const children = childrenOf(value);
  scope.budget.work(1 + children.length);
  for (const child of children) scan(step, child, scope, found);
  return found;
}

function scanStopsAt(step: Step, container: object, scope: Scope): boolean {
  if (step.kind === 'filter') return holds(step.condition, container, scope);
  if (step.kind === 'fields' && step.merged) return step.names.every((name) => Object.hasOwn(container, name));
  return step.kind !== 'function';
}

function call(name: string, parameters: Operand[], subject: unknown, scope: Scope): unknown {
  const values = parameters.map((parameter) => operandValue(parameter, subject, scope));
  scope.budget.work(childrenOf(subject).length);
  // These two make new values, which a chain of calls could otherwise grow without bound.
  if (name === 'concat' || name === 'append') scope.budget.emit(subject);
  scope.budget.emit(values);
  return FUNCTIONS.get(name)?.(subject === ROOT ? null : subject, values);
}

/** An undefined among the results is something that was not there. */
function select(step: Step, value: unknown, scope: Scope): unknown[] {
  switch (step.kind) {
    case 'field':
      return [member(value, step.name, scope)];
    case 'fields':
      return selectFields(step.names, step.merged, value, scope);
    case 'indexes':
      scope.budget.work(step.indexes.length);
      return Array.isArray(value) ? step.indexes.map((index) => value.at(index)) : [];
    case 'slice':
      return Array.isArray(value) ? slice(value, step.from, step.to) : [];
    case 'wildcard':
      return childrenOf(value);
    case 'scan':
      return scan(step.step, value, scope, []);
    case 'filter':
      return (isJsonObject(value) ? [value] : childrenOf(value)).filter((item) => holds(step.condition, item, scope));
    case 'function':
      return [call(step.name, step.parameters, value, scope)];
  }
}

/** The whole document is put together only for a path that searches it. */
function rootFor({ steps: [first] }: Path, scope: Scope): unknown {
  if (first?.kind !== 'wildcard' && first?.kind !== 'scan' && first?.kind !== 'filter') return ROOT;
  const names = [...scope.names()];
  scope.budget.work(names.length * STEPS_FOR_A_LOOK_UP);
  return Object.fromEntries(names.map((name) => [name, scope.lookUp(name)]));
}

function matchesOf(path: Path, current: unknown, scope: Scope): unknown[] {
  let values = [path.start === 'root' ? rootFor(path, scope) : current];
  for (const step of path.steps) {
    const next: unknown[] = [];
    for (const value of values) {
      const selected = select(step, value, scope);
      scope.budget.work(1 + selected.length);
      for (const match of selected) if (match !== undefined) next.push(match);
    }
    values = next;
    if (values.length === 0) break;
  }
  return values[0] === ROOT ? [] : values;
}

function operandValue(operand: Operand, current: unknown, scope: Scope): unknown {
  if (operand.kind === 'path') return evaluatePath(operand.path, scope, current);
  return operand.kind === 'literal' ? operand.value : operand.pattern;
}

function holds(condition: Condition, item: unknown, scope: Scope): boolean {
  scope.budget.work();
  switch (condition.kind) {
    case 'and':
      return condition.conditions.every((part) => holds(part, item, scope));
    case 'or':
      return condition.conditions.some((part) => holds(part, item, scope));
    case 'not':
      return !holds(condition.condition, item, scope);
    case 'exists':
      return matchesOf(condition.path, item, scope).length > 0;
    case 'compare': {
      const [left, right] = [operandValue(condition.left, item, scope), operandValue(condition.right, item, scope)];
      return COMPARISONS.get(condition.operator)?.(left, right, scope.budget) ?? false;
    }
  }
}

export function endsInStatistic({ steps }: Path): boolean {
  const last = steps.at(-1);
  return last?.kind === 'function' && STATISTICS.has(last.name);
}

/** A definite path gives its value, or null; any other gives the list of its matches. */
export function evaluatePath(path: Path, scope: Scope, current?: unknown): unknown {
  const matches = matchesOf(path, current, scope);
  if (matches.length === 0 && endsInStatistic(path)) return null;
  return path.definite ? (matches[0] ?? null) : matches;
}
