/** Resolves the `${…}` in a task's or workflow's parameters. Keys stay as written, and results are not expanded again. */

import { isJsonObject, type JsonObject } from '../../common/json.js';
import { SECRET_FORM, secretNameIn, secretReference } from '../../wire/secrets.js';
import { Budget, ExpressionError } from './budget.js';
import { endsInStatistic, evaluatePath, type Scope } from './evaluate-path.js';
import { type Piece, splitIntoPieces } from './interpolation.js';
import { javaDouble, javaText, matchesText } from './java-text.js';
import { parsePath } from './parse-path.js';
import type { Path } from './path.js';

export interface ExpressionContext {
  /** What `workflow`, or a task's reference, stands for, as plain JSON. Called only for names that are used. */
  lookUp(name: string): unknown;
  /** All of those names, for a path that begins with a wildcard or a scan. */
  names(): Iterable<string>;
  /** What `${CPEWF_TASK_ID}` gives. */
  taskId?: string;
  /** What `${workflow.secrets.NAME}` gives. By default it stays as text. */
  secret?(name: string): string;
}

export const TASK_ID_EXPRESSION = 'CPEWF_TASK_ID';

interface Resolution extends Scope {
  taskId: string | undefined;
  secret(name: string): string;
}
type Resolver<Value = unknown> = (resolution: Resolution) => Value;

interface Outcome {
  value: unknown;
  print(value: unknown): string;
}

function printerOf(path: Path): Outcome['print'] {
  if (!path.definite) return matchesText;
  if (!endsInStatistic(path)) return javaText;
  return (value) => (typeof value === 'number' ? javaDouble(value) : javaText(value));
}

function compilePath(text: string): Resolver<Outcome> {
  if (text.trim() === '') return () => ({ value: '', print: javaText });
  if (text === TASK_ID_EXPRESSION) return ({ taskId }) => ({ value: taskId ?? null, print: javaText });
  if (/^workflow\.secrets(?![\w-])/.test(text)) {
    return () => {
      throw new ExpressionError(SECRET_FORM);
    };
  }
  const path = parsePath(text);
  if (!path) return () => ({ value: null, print: javaText });
  const print = printerOf(path);
  return (resolution) => {
    const value = evaluatePath(path, resolution);
    resolution.budget.emit(value);
    return { value, print };
  };
}

function compileExpression(pieces: Piece[]): Resolver<Outcome> {
  if (pieces.every((piece) => typeof piece === 'string')) {
    // Only here is the whole path written in the template, so an input cannot choose a secret.
    const name = secretNameIn(pieces.join(''));
    return name ? ({ secret }) => ({ value: secret(name), print: javaText }) : compilePath(pieces.join(''));
  }
  const pathText = compileText(pieces);
  return (resolution) => {
    const text = pathText(resolution);
    resolution.budget.work(text.length);
    return compilePath(text)(resolution);
  };
}

function compileText(pieces: Piece[]): Resolver<string> {
  const parts = pieces.map((piece) => (typeof piece === 'string' ? piece : compileExpression(piece)));
  return (resolution) => {
    let text = '';
    for (const part of parts) {
      const outcome = typeof part === 'string' ? undefined : part(resolution);
      text += outcome ? outcome.print(outcome.value) : part;
    }
    return text;
  };
}

function compileString(text: string): Resolver {
  const pieces = splitIntoPieces(text);
  const [first] = pieces;
  if (pieces.length > 1 || !Array.isArray(first)) return compileText(pieces);
  const lone = compileExpression(first);
  return (resolution) => lone(resolution).value;
}

function compileList(list: unknown[]): Resolver | undefined {
  const resolvers = list.map(compile);
  if (!resolvers.some(Boolean)) return undefined;
  return (resolution) => resolvers.map((resolve, index) => (resolve ? resolve(resolution) : list[index]));
}

function compileObject(object: JsonObject): Resolver<JsonObject> | undefined {
  const changing = Object.entries(object).flatMap(([key, field]) => {
    const resolve = compile(field);
    return resolve ? [{ key, resolve }] : [];
  });
  if (changing.length === 0) return undefined;
  return (resolution) => {
    const resolved = { ...object };
    for (const { key, resolve } of changing) resolved[key] = resolve(resolution);
    return resolved;
  };
}

/** Undefined for a value with nothing to resolve. */
function compile(value: unknown): Resolver | undefined {
  if (typeof value === 'string') return value.includes('${') ? compileString(value) : undefined;
  if (Array.isArray(value)) return compileList(value);
  return isJsonObject(value) ? compileObject(value) : undefined;
}

function resolutionIn(context: ExpressionContext): Resolution {
  const { lookUp, names, taskId, secret = secretReference } = context;
  return { lookUp, names, taskId, secret, budget: new Budget() };
}

const compiled = new WeakMap<JsonObject, Resolver<JsonObject> | undefined>();

/**
 * A template is compiled once for as long as the object lives, so it must not be changed afterwards. The result is a
 * new object, whose values may be shared with the template and the context. Throws an ExpressionError past a limit.
 */
export function resolveParameters(template: JsonObject, context: ExpressionContext): JsonObject {
  if (!compiled.has(template)) compiled.set(template, compileObject(template));
  return compiled.get(template)?.(resolutionIn(context)) ?? { ...template };
}
