/** Gathers what is wrong with a set of files, so that one run reports all of it. */

import type { FieldProblem } from '../../common/errors.js';
import { EXIT, Failure } from '../failure.js';
import { counted } from '../terminal/wording.js';
import type { Entry } from './documents.js';

const MOST_SHOWN = 100;

const placed = (entry: Entry, { path, message }: FieldProblem): string =>
  `${entry.placeOf(path)}: ${path ? `${path}: ` : ''}${message}`;

export class Findings {
  readonly errors: string[] = [];
  readonly warnings: string[] = [];

  /** Whether a further error would be shown, and so deserves a search for the nearest name. */
  get hasRoom(): boolean {
    return this.errors.length < MOST_SHOWN;
  }

  error(entry: Entry, problem: FieldProblem): void {
    this.errors.push(placed(entry, problem));
  }

  warn(entry: Entry, problem: FieldProblem): void {
    this.warnings.push(placed(entry, problem));
  }

  stopIfWrong(): void {
    if (this.errors.length === 0) return;
    const summary = `${counted(this.errors.length, 'problem')} in the files; nothing was changed`;
    throw new Failure(EXIT.invalid, summary, this.errors.slice(0, MOST_SHOWN));
  }
}
