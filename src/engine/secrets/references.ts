/**
 * Finds the `${workflow.secrets.NAME}` references that a saved definition wrote into a task's input. The stored input
 * keeps them as text, and the task records their positions. The same text arriving in an input or a reply has no
 * recorded position, so it is never resolved.
 */

import { randomUUID } from 'node:crypto';
import { isJsonObject, type JsonObject } from '../../common/json.js';
import { secretReference } from '../../wire/secrets.js';
import { ExpressionError } from '../expressions/index.js';
import type { Execution } from '../model/execution.js';
import type { SecretRef, TaskState } from '../model/state.js';

/** Surrounds a name while expressions are resolved. It is never stored or shown, so no input can contain it. */
const MARK = randomUUID();

export function isFromSavedDefinition({ compiled, workflow }: Execution): boolean {
  return compiled.hash !== undefined || workflow.hasSavedDefinition === true;
}

function unmark(value: unknown, path: string[], found: SecretRef[]): unknown {
  if (Array.isArray(value)) return value.map((item, index) => unmark(item, [...path, String(index)], found));
  if (isJsonObject(value)) return unmarkObject(value, path, found);
  if (typeof value !== 'string') return value;
  return value.split(MARK).reduce((text, part, index) => {
    if (index % 2 === 0) return text + part;
    found.push({ name: part, path, at: text.length });
    return text + secretReference(part);
  });
}

function unmarkObject(object: JsonObject, path: string[], found: SecretRef[]): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, unmark(value, [...path, key], found)]));
}

/** Calls `resolve` with what a reference should give, and sets the task's `secretRefs`. */
export function trackSecrets(
  execution: Execution,
  task: TaskState,
  resolve: (secret: (name: string) => string) => JsonObject,
): JsonObject {
  let hasSecrets = false;
  const input = resolve((name) => {
    // A dynamic fork's tasks come from its input.
    if (task.definition || !isFromSavedDefinition(execution)) {
      throw new ExpressionError(
        `The secret ${name} can be used only by a task that is written in a registered definition or a schedule`,
      );
    }
    hasSecrets = true;
    return MARK + name + MARK;
  });
  if (!hasSecrets) return input;
  task.secretRefs = [];
  return unmarkObject(input, [], task.secretRefs);
}

/** A copy of the input, with each recorded reference replaced by its value. */
export function withSecretValues({ input, secretRefs = [] }: TaskState, read: (name: string) => string): JsonObject {
  const copy = structuredClone(input);
  // Last first, so that the earlier positions in a string stay valid.
  for (const { name, path, at } of secretRefs.toReversed()) {
    const holder = path.slice(0, -1).reduce<object>((object, key) => Reflect.get(object, key), copy);
    const key = path.at(-1) ?? '';
    const text = String(Reflect.get(holder, key));
    Reflect.set(holder, key, text.slice(0, at) + read(name) + text.slice(at + secretReference(name).length));
  }
  return copy;
}
