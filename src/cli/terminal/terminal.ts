/** All output of the client commands. Results go to standard output, remarks to standard error, and both are printable. */

import { SingleBar } from 'cli-progress';
import picocolors from 'picocolors';
import stringWidth from 'string-width';
import { batchesOf } from '../../common/batches.js';
import { stringifyJson } from '../../common/json.js';
import type { Host, Output } from './host.js';
import { printable } from './printable.js';

export type Colour = 'red' | 'green' | 'yellow' | 'bold';
export type Cell = string | number | undefined;
export type Advance = (done: number, total: number) => void;

const WIDEST_PADDING = 60;

export class Terminal {
  constructor(
    private readonly host: Host,
    readonly wantsJson: boolean,
  ) {}

  /** The reply itself under `--json`, and otherwise whatever `forPeople` prints. */
  report(reply: unknown, forPeople: () => void): void {
    if (this.wantsJson) this.line(stringifyJson(reply));
    else forPeople();
  }

  line(text = '', colour?: Colour): void {
    this.write(this.host.stdout, text, colour);
  }

  /** For long output: one write for many lines. */
  lines(lines: Iterable<string>): void {
    for (const some of batchesOf(lines, { rows: 1000 })) this.host.stdout.write(`${some.map(printable).join('\n')}\n`);
  }

  note(text: string, colour?: Colour): void {
    this.write(this.host.stderr, text, colour);
  }

  warn(text: string): void {
    this.note(`warning: ${text}`, 'yellow');
  }

  /** Without borders, and one line a row, so that it suits `grep` too. */
  table(heads: readonly string[], rows: readonly Cell[][], whenEmpty: string): void {
    const [head = '', ...lines] = aligned([heads, ...rows]);
    if (lines.length === 0) this.note(whenEmpty);
    else this.line(head, 'bold');
    for (const line of lines) this.line(line);
  }

  /** Labelled values; those that are unset or empty are left out. */
  facts(facts: Record<string, Cell>): void {
    const given = Object.entries(facts).filter(([, value]) => value !== undefined && value !== '');
    for (const line of aligned(given)) this.line(line);
  }

  /** Shows a bar while `work` lasts, if standard error is a terminal. */
  async withProgress<Result>(label: string, work: (advance: Advance) => Promise<Result>): Promise<Result> {
    const stream = this.host.stderr;
    if (!this.isInteractive(stream)) return work(() => {});
    // With line wrapping left alone, Ctrl-C leaves nothing to restore.
    const format = `${label} [{bar}] {value}/{total}`;
    const bar = new SingleBar({ stream, format, barsize: 30, clearOnComplete: true, linewrap: true });
    try {
      return await work((done, total) => {
        if (!bar.isActive) bar.start(total, done);
        bar.setTotal(Math.max(done, total));
        bar.update(done);
      });
    } finally {
      bar.stop();
    }
  }

  private write(stream: Output, text: string, colour?: Colour): void {
    const coloured = colour !== undefined && this.isInteractive(stream) && !this.host.env.NO_COLOR;
    stream.write(`${coloured ? picocolors.createColors(true)[colour](printable(text)) : printable(text)}\n`);
  }

  private isInteractive(stream: Output): boolean {
    return stream.isTTY === true && this.host.env.TERM !== 'dumb';
  }
}

/** A very long cell pushes its own row out of line, and not the whole column. */
function aligned(rows: readonly (readonly Cell[])[]): string[] {
  const texts = rows.map((row) => row.map((cell) => printable(String(cell ?? '-'))));
  const widths = (texts[0] ?? []).map((_, column) =>
    texts.reduce((widest, row) => Math.max(widest, Math.min(stringWidth(row[column] ?? ''), WIDEST_PADDING)), 0),
  );
  const padded = (text: string, column: number): string =>
    text + ' '.repeat(Math.max(0, (widths[column] ?? 0) - stringWidth(text)));
  return texts.map((row) => row.map(padded).join('  ').trimEnd());
}
