/** The faults that a user can act on. Anything else that is thrown is a bug or an outage. */

export interface FieldProblem {
  path: string;
  message: string;
}

/** A refusal whose message is meant for the caller; `status` is its HTTP status. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

const LONGEST_PROBLEM_TEXT = 2000;

/** A path or message may quote the input, which may be megabytes. The cause comes first or last, so both ends stay. */
function shortened(text: string): string {
  const half = LONGEST_PROBLEM_TEXT / 2;
  return text.length <= LONGEST_PROBLEM_TEXT ? text : `${text.slice(0, half)}…${text.slice(-half)}`.toWellFormed();
}

export class InvalidInput extends Refusal {
  readonly problems: readonly FieldProblem[];

  constructor(found: readonly FieldProblem[]) {
    const problems = found.map(({ path, message }) => ({ path: shortened(path), message: shortened(message) }));
    super(
      400,
      problems
        .map(({ path, message }) => (path ? `${path.replace(/^\d/, 'item $&')}: ${message}` : message))
        .join('; '),
    );
    this.problems = problems;
  }

  static at(path: string, message: string): InvalidInput {
    return new InvalidInput([{ path, message }]);
  }
}

export class NotFound extends Refusal {
  constructor(message: string) {
    super(404, message);
  }
}

export class Conflict extends Refusal {
  constructor(message: string) {
    super(409, message);
  }
}

/** Something that Downbeat depends on does not answer; the same call may succeed later. */
export class Unavailable extends Refusal {
  constructor(message: string) {
    super(503, message);
  }
}

/** The caller has gone, so nobody reads the reply. The status is the one that nginx logs for this. */
export class Cancelled extends Refusal {
  constructor() {
    super(499, 'The request was cancelled');
  }
}

/** Stops start-up with a one-line explanation and no stack trace. */
export class StartupError extends Error {}

export function messageOf(error: unknown): string {
  if (error instanceof AggregateError && !error.message) return error.errors.map(messageOf).join('; ');
  return error instanceof Error ? error.message : String(error);
}

/** The `code` that Node, SQLite and PostgreSQL put on their errors. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}
