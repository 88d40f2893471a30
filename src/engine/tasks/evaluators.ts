/** The `evaluatorType` of INLINE and SWITCH. */

import { InvalidInput } from '../../common/errors.js';
import type { JsonObject } from '../../common/json.js';
import { javaText } from '../expressions/index.js';

/** Whether the expression is JavaScript, rather than the name of a parameter. */
export function isScript(evaluatorType: unknown): boolean {
  if (evaluatorType === 'value-param') return false;
  if (evaluatorType === 'javascript' || evaluatorType === 'graaljs') return true;
  const given = JSON.stringify(javaText(evaluatorType).slice(0, 50));
  throw InvalidInput.at('evaluatorType', `must be javascript, graaljs or value-param, not ${given}`);
}

export function expressionText(value: unknown, path: string): string {
  if (typeof value !== 'string' || value.trim() === '') throw InvalidInput.at(path, 'must be text, and not blank');
  return value;
}

export function parameter(input: JsonObject, name: string): unknown {
  return Object.hasOwn(input, name) ? input[name] : null;
}
