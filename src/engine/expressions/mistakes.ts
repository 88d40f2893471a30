/** Finds the expressions of a template that could only ever give nothing, so that a definition is refused early. */

import type { FieldProblem } from '../../common/errors.js';
import { MAX_PROBLEMS_SHOWN } from '../../wire/collections.js';
import { ExpressionError } from './budget.js';
import { type Piece, splitIntoPieces } from './interpolation.js';
import { parsePath } from './parse-path.js';
import { TASK_ID_EXPRESSION } from './resolve.js';

/** Says what is wrong with the name that an expression begins with, if anything. */
type RootCheck = (root: string) => string | undefined;

/** Conductor saves most malformed paths and resolves them to null; it refuses only blank ones and stray spaces. */
function mistakeInPath(text: string, checkRoot: RootCheck): string | undefined {
  if (text === TASK_ID_EXPRESSION) return undefined;
  const path = parsePath(text);
  if (!path && (text === '' || /^[^[(]*\s/.test(text))) {
    return `\${${text.slice(0, 100)}} is not a path; write a name with spaces as ['a b'], and a literal \${ as $\${`;
  }
  const [first] = path?.steps ?? [];
  const root = first?.kind === 'field' ? first.name : /^[^.[$@*]+/.exec(text)?.[0];
  return root === undefined ? undefined : checkRoot(root);
}

function mistakesInExpression(pieces: Piece[], checkRoot: RootCheck): (string | undefined)[] {
  if (pieces.every((piece) => typeof piece === 'string')) return [mistakeInPath(pieces.join(''), checkRoot)];
  const [first] = pieces;
  const root = typeof first === 'string' ? /^([^.[$@*\s]+)[.[]/.exec(first)?.[1] : undefined;
  return [root && checkRoot(root), ...mistakesInPieces(pieces, checkRoot)];
}

function mistakesInPieces(pieces: Piece[], checkRoot: RootCheck): string[] {
  return pieces
    .flatMap((piece) => (typeof piece === 'string' ? [] : mistakesInExpression(piece, checkRoot)))
    .filter((mistake) => mistake !== undefined);
}

function mistakesInMembers(template: object, path: string, checkRoot: RootCheck): FieldProblem[] {
  const found: FieldProblem[] = [];
  for (const key of Array.isArray(template) ? template.keys() : Object.keys(template)) {
    found.push(...mistakesIn(Reflect.get(template, key), `${path}.${key}`, checkRoot).slice(0, MAX_PROBLEMS_SHOWN));
    if (found.length >= MAX_PROBLEMS_SHOWN) break;
  }
  return found;
}

/** Stops looking once there are enough to show. */
export function mistakesIn(template: unknown, path: string, checkRoot: RootCheck): FieldProblem[] {
  if (typeof template === 'object' && template !== null) return mistakesInMembers(template, path, checkRoot);
  if (typeof template !== 'string') return [];
  try {
    return mistakesInPieces(splitIntoPieces(template), checkRoot).map((message) => ({ path, message }));
  } catch (error) {
    if (!(error instanceof ExpressionError)) throw error;
    return [{ path, message: error.message }];
  }
}
