/** The operators of a filter. Operands of the wrong kinds make a comparison false, never an error. */

import { RE2JS } from 're2js';
import { isJsonObject } from '../../common/json.js';
import type { Budget } from './budget.js';

type Comparison = (left: unknown, right: unknown, budget: Budget) => boolean;

export function isNumeric(value: unknown): value is number | bigint {
  return typeof value === 'number' || typeof value === 'bigint';
}

/** Negative, zero or positive; NaN unless both are numbers or both are text. */
function order(left: unknown, right: unknown, budget: Budget): number {
  if (isNumeric(left) && isNumeric(right)) return left < right ? -1 : Number(left > right);
  if (typeof left !== 'string' || typeof right !== 'string') return Number.NaN;
  budget.read(left);
  return left < right ? -1 : Number(left > right);
}

const identical: Comparison = (left, right, budget) => {
  budget.work();
  if (Array.isArray(left) && Array.isArray(right)) {
    return left.length === right.length && left.every((item, index) => identical(item, right[index], budget));
  }
  if (isJsonObject(left) && isJsonObject(right)) {
    const [keys, others] = [Object.keys(left), Object.keys(right)];
    budget.work(keys.length + others.length);
    return (
      keys.length === others.length &&
      keys.every((key) => Object.hasOwn(right, key) && identical(left[key], right[key], budget))
    );
  }
  return order(left, right, budget) === 0 || left === right;
};

/** A number equals the text that spells it. */
const equal: Comparison = (left, right, budget) => {
  if (typeof left === 'string' && isNumeric(right)) return left === String(right);
  if (!isNumeric(left) || typeof right !== 'string') return identical(left, right, budget);
  budget.read(right);
  return right === String(left) || (/^[-+\d.eE]+$/.test(right) && Number(right) === left);
};

const isIn: Comparison = (value, list, budget) => {
  if (!Array.isArray(list)) return false;
  budget.work(list.length);
  return list.some((item) => equal(value, item, budget));
};

const contains: Comparison = (whole, part, budget) => {
  if (typeof whole !== 'string') return isIn(part, whole, budget);
  budget.read(whole);
  return typeof part === 'string' && whole.includes(part);
};

const matches: Comparison = (left, right, budget) => {
  const [pattern, subject] = left instanceof RE2JS ? [left, right] : [right, left];
  if (!(pattern instanceof RE2JS)) return false;
  return (Array.isArray(subject) ? subject : [subject]).some((item) => {
    const text = typeof item === 'object' ? '' : String(item);
    budget.work(1 + text.length * Math.ceil(pattern.programSize() / 16));
    return pattern.matches(text);
  });
};

function ofLists(compare: (left: unknown[], right: unknown[], budget: Budget) => boolean): Comparison {
  return (left, right, budget) => {
    if (!Array.isArray(left) || !Array.isArray(right)) return false;
    budget.work(left.length + right.length);
    return compare(left, right, budget);
  };
}

const lengthOf = (value: unknown): number | undefined =>
  typeof value === 'string' || Array.isArray(value) ? value.length : undefined;

const isEmpty: Comparison = (value, expected, budget) => {
  const length = isJsonObject(value) ? Object.keys(value).length : lengthOf(value);
  if (isJsonObject(value)) budget.work(length);
  return length !== undefined && (length === 0) === expected;
};

export const COMPARISONS: ReadonlyMap<string, Comparison> = new Map<string, Comparison>([
  ['==', equal],
  ['!=', (...operands) => !equal(...operands)],
  ['===', identical],
  ['!==', (...operands) => !identical(...operands)],
  ['<', (...operands) => order(...operands) < 0],
  ['<=', (...operands) => order(...operands) <= 0],
  ['>', (...operands) => order(...operands) > 0],
  ['>=', (...operands) => order(...operands) >= 0],
  ['=~', matches],
  ['in', isIn],
  ['nin', (value, list, budget) => Array.isArray(list) && !isIn(value, list, budget)],
  ['contains', contains],
  ['size', (value, size) => typeof size === 'number' && lengthOf(value) === size],
  ['empty', isEmpty],
  ['subsetof', ofLists((left, right, budget) => left.every((item) => isIn(item, right, budget)))],
  ['all', ofLists((left, right, budget) => right.every((item) => isIn(item, left, budget)))],
  ['anyof', ofLists((left, right, budget) => left.some((item) => isIn(item, right, budget)))],
  ['noneof', ofLists((left, right, budget) => !left.some((item) => isIn(item, right, budget)))],
]);
