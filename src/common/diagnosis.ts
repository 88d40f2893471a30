/** The checks of `downbeat doctor`. Any part adds its own to `Part.diagnoses`. */

export type Finding =
  | { status: 'ok'; finding: string }
  /** A `problem` makes the command fail. A `warning` is a limit to know about, or something that could not be tried. */
  | { status: 'warning' | 'problem'; finding: string; remedy: string };

export interface Diagnosis {
  /** A few words, such as "Time bounds". */
  readonly name: string;
  /** Starts and deletes nothing. An error that it throws is reported as a problem, with `remedy`. */
  examine(): Promise<Finding>;
  readonly remedy: string;
}

export const ok = (finding: string): Finding => ({ status: 'ok', finding });
export const warning = (finding: string, remedy: string): Finding => ({ status: 'warning', finding, remedy });
export const problem = (finding: string, remedy: string): Finding => ({ status: 'problem', finding, remedy });
