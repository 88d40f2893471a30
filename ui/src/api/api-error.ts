/** A request that failed, with what the server said of it. */

import { isJsonObject } from './json.js';

export interface Problem {
  path: string;
  message: string;
}

export class ApiError extends Error {
  constructor(
    /** 0 when no answer came. */
    readonly status: number,
    message: string,
    readonly problems: readonly Problem[] = [],
  ) {
    super(message);
  }
}

export function hasStatus(error: unknown, status: number): boolean {
  return error instanceof ApiError && error.status === status;
}

export function problemsOf(error: unknown): readonly Problem[] {
  return error instanceof ApiError ? error.problems : [];
}

/** The message for the field at `path`, or for a field inside it. */
export function problemAt(error: unknown, path: string): string | undefined {
  const problem = problemsOf(error).find((found) => `${found.path}.`.startsWith(`${path}.`));
  return problem && asSentence(problem.message);
}

export function asSentence(message: string): string {
  return message.charAt(0).toUpperCase() + message.slice(1);
}

function isProblem(value: unknown): value is Problem {
  return isJsonObject(value) && typeof value.path === 'string' && typeof value.message === 'string';
}

/** Undefined when the body is not in Conductor's error shape, as a proxy's is not. */
export function errorInBody(status: number, body: unknown): ApiError | undefined {
  if (!isJsonObject(body) || typeof body.message !== 'string') return undefined;
  const problems = Array.isArray(body.validationErrors) ? body.validationErrors.filter(isProblem) : [];
  return new ApiError(status, body.message, problems);
}
