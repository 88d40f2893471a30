/** The functions that may end a path. One that has no answer gives undefined, and the path then matches nothing. */

import { isJsonObject } from '../../common/json.js';
import { isNumeric } from './comparisons.js';
import { javaText } from './java-text.js';

type PathFunction = (subject: unknown, parameters: unknown[]) => unknown;

const itemsOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);
const mean = (numbers: number[]): number => sum(numbers) / numbers.length;

function statistic(compute: (numbers: number[]) => number): PathFunction {
  return (subject, parameters) => {
    const numbers = [...itemsOf(subject), ...parameters.flat()].filter(isNumeric).map(Number);
    const result = numbers.length > 0 ? compute(numbers) : Number.NaN;
    return Number.isFinite(result) ? result : undefined;
  };
}

/** In Java these give a double, which shows when the result is put into text: `6.0`. */
export const STATISTICS: ReadonlyMap<string, PathFunction> = new Map([
  ['sum', statistic(sum)],
  ['avg', statistic(mean)],
  ['min', statistic((numbers) => numbers.reduce((least, number) => Math.min(least, number)))],
  ['max', statistic((numbers) => numbers.reduce((most, number) => Math.max(most, number)))],
  [
    'stddev',
    statistic((numbers) => {
      const { length } = numbers;
      const total = sum(numbers);
      return Math.sqrt(Math.max(0, mean(numbers.map((number) => number * number)) - (total * total) / length / length));
    }),
  ],
]);

const length: PathFunction = (subject) => {
  if (Array.isArray(subject)) return subject.length;
  return isJsonObject(subject) ? Object.keys(subject).length : null;
};

const concat: PathFunction = (subject, parameters) =>
  [...itemsOf(subject).filter((item) => typeof item === 'string'), ...parameters.flat()].map(javaText).join('');

export const FUNCTIONS: ReadonlyMap<string, PathFunction> = new Map<string, PathFunction>([
  ...STATISTICS,
  ['length', length],
  ['size', length],
  ['concat', concat],
  ['keys', (subject) => (isJsonObject(subject) ? Object.keys(subject) : null)],
  ['append', (subject, parameters) => (Array.isArray(subject) ? [...subject, ...parameters] : subject)],
  ['first', (subject) => itemsOf(subject).at(0)],
  ['last', (subject) => itemsOf(subject).at(-1)],
  ['index', (subject, [index]) => (typeof index === 'number' ? itemsOf(subject).at(index) : undefined)],
]);
