/** Which tasks a template's expressions name, so that a definition can be checked before it runs. */

import { type Piece, splitIntoPieces } from './interpolation.js';
import { parsePath } from './parse-path.js';
import { TASK_ID_EXPRESSION } from './resolve.js';

export interface Reference {
  /** Where in the template, as dotted keys. */
  path: string;
  /** The first name of the expression: `workflow`, or what should be a task's reference. */
  root: string;
}

/** Undefined where the name is not known until the workflow runs. */
function rootOf(expression: Piece[]): string | undefined {
  const [text] = expression;
  if (typeof text !== 'string' || text === TASK_ID_EXPRESSION) return undefined;
  const first = expression.length === 1 ? parsePath(text)?.steps[0] : undefined;
  if (first) return first.kind === 'field' ? first.name : undefined;
  return (expression.length === 1 ? /^([^.[$@]+)/ : /^([^.[$@]+)[.[]/).exec(text.trim())?.[1];
}

function rootsIn(pieces: Piece[]): string[] {
  return pieces.flatMap((piece) => (typeof piece === 'string' ? [] : [rootOf(piece) ?? [], rootsIn(piece)].flat()));
}

/** Throws an ExpressionError for an expression that is past a limit whatever the input. */
export function referencesIn(template: unknown, path: string): Reference[] {
  if (typeof template === 'string') return rootsIn(splitIntoPieces(template)).map((root) => ({ path, root }));
  if (typeof template !== 'object' || template === null) return [];
  return Object.entries(template).flatMap(([key, value]) => referencesIn(value, `${path}.${key}`));
}
