/** Expressions run on the main thread, so one resolution may do only so much work and make only so much output. */

import { Refusal } from '../../common/errors.js';
import { MAX_JSON_DEPTH } from '../../common/json.js';

const MAX_STEPS = 2_000_000;
const MAX_RESOLVED_SIZE = 20_000_000;
/** Of expressions within expressions, and of filters and parentheses within a path. */
const MAX_NESTING = 20;

/** The parameters cannot be resolved, and trying again will not help. */
export class ExpressionError extends Refusal {
  constructor(message: string) {
    super(400, message);
  }
}

export function checkNesting(depth: number): void {
  if (depth > MAX_NESTING) throw new ExpressionError(`An expression is nested more than ${MAX_NESTING} levels deep`);
}

export class Budget {
  private steps = MAX_STEPS;
  private size = MAX_RESOLVED_SIZE;

  work(steps = 1): void {
    this.steps -= steps;
    if (this.steps < 0) throw new ExpressionError(`The expressions need more than ${MAX_STEPS} steps`);
  }

  /** Comparing or searching text is far quicker for each character than a step. */
  read(text: string): void {
    this.work(text.length >> 6);
  }

  /** Counts about the length of the value's JSON. Call it before the value is copied or turned into text. */
  emit(value: unknown, depth = 0): void {
    this.size -= typeof value === 'string' ? value.length + 2 : 4;
    if (this.size < 0) throw new ExpressionError(`The expressions give more than ${MAX_RESOLVED_SIZE} characters`);
    if (typeof value !== 'object' || value === null) return;
    if (depth >= MAX_JSON_DEPTH) {
      throw new ExpressionError(`An expression gives a value nested more than ${MAX_JSON_DEPTH} levels deep`);
    }
    if (Array.isArray(value)) {
      for (const item of value) this.emit(item, depth + 1);
    } else {
      for (const key of Object.keys(value)) {
        this.size -= key.length + 3;
        this.emit(Reflect.get(value, key), depth + 1);
      }
    }
  }
}
