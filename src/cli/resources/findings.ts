/** Gathers what is wrong with a set of files, so that one run reports all of it. */

import type { FieldProblem } from '../../common/errors.js';
import { EXIT, Failure } from '../failure.js';
import { counted } from '../terminal/wording.js';
import type { FileEntry } from './documents.js';

const MOST_SHOWN = 100;

const placed = (entry: FileEntry, { path, message }: FieldProblem): string =>
  `${entry.placeOf(path)}: ${path ? `${path}: ` : ''}${message}`;

export class Findings {
  readonly errors: string[] = [];
  /** The files are right, but the server's state forbids applying them. */
  readonly conflicts: string[] = [];
  readonly warnings: string[] = [];
  /** About the server's state rather than the files, so `--strict` does not count them. */
  readonly notes: string[] = [];

  /** Whether a further error would be shown, and so deserves a search for the nearest name. */
  get hasRoom(): boolean {
    return this.errors.length < MOST_SHOWN;
  }

  error(entry: FileEntry, problem: FieldProblem): void {
    this.errors.push(placed(entry, problem));
  }

  warn(entry: FileEntry, problem: FieldProblem): void {
    this.warnings.push(placed(entry, problem));
  }

  conflict(entry: FileEntry, message: string): void {
    this.conflicts.push(placed(entry, { path: '', message }));
  }

  note(entry: FileEntry, message: string): void {
    this.notes.push(placed(entry, { path: '', message }));
  }

  stopIfWrong(strict = false): void {
    const errors = strict ? [...this.errors, ...this.warnings] : this.errors;
    if (errors.length > 0) {
      const summary = `${counted(errors.length, 'problem')} in the files; nothing was changed`;
      throw new Failure(EXIT.invalid, summary, errors.slice(0, MOST_SHOWN));
    }
    if (this.conflicts.length > 0) {
      const summary = `${counted(this.conflicts.length, 'conflict')} with the server; nothing was changed`;
      throw new Failure(EXIT.conflict, summary, this.conflicts.slice(0, MOST_SHOWN));
    }
  }
}
