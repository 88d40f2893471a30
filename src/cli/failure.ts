/** How a command fails, and the exit code of each way. docs/reference/command-line.md lists them for users. */

export const EXIT = {
  failed: 1,
  invalid: 2,
  notFound: 3,
  conflict: 4,
  unreachable: 5,
  unauthorized: 6,
  differences: 7,
} as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

export const EXIT_CODE_HELP =
  'Exit codes: 0 done, 1 failed, 2 wrong usage or input, 3 not found, 4 conflict, 5 unreachable, 6 not authorized.';

/** Ends the command with its message and no stack trace. Each of `details` gets a line before the message. */
export class Failure extends Error {
  constructor(
    readonly exitCode: ExitCode,
    message: string,
    readonly details: readonly string[] = [],
  ) {
    super(message);
  }
}

/** For `catch`: something that does not exist becomes undefined. */
export function unlessNotFound(error: unknown): undefined {
  if (error instanceof Failure && error.exitCode === EXIT.notFound) return undefined;
  throw error;
}
