/** Why a call to the API failed. */

import type { FieldProblem } from '../common/errors.js';

export class ApiError extends Error {
  override readonly name = 'ApiError';

  constructor(
    /** The HTTP status, or 0 when no reply came. */
    readonly status: number,
    message: string,
    /** For a 400, the fields that the server named. */
    readonly problems: readonly FieldProblem[] = [],
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}
