/** The database's faults that lie outside Downbeat and may pass. Their messages are for operators. */

import { codeOf, Unavailable } from '../common/errors.js';

export class DatabaseFault extends Unavailable {
  /** SQLite's, PostgreSQL's or Node's. */
  readonly code: string | undefined;

  constructor(message: string, cause?: unknown) {
    super(message);
    this.code = codeOf(cause);
  }
}

export class DiskFull extends DatabaseFault {
  override readonly status = 507;

  constructor(cause: unknown) {
    super(
      "The database's disk is full, so the change was not stored. Free some space, and work resumes by itself.",
      cause,
    );
  }
}
