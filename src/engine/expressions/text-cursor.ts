/** Reads the text of a path from left to right. */

export class PathSyntaxError extends Error {}

const QUOTED = /'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"/sy;
const ESCAPES: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };

export class TextCursor {
  private position = 0;

  constructor(private readonly text: string) {}

  get atEnd(): boolean {
    return this.position >= this.text.length;
  }

  sees(literal: string): boolean {
    return this.text.startsWith(literal, this.position);
  }

  take(literal: string): boolean {
    const seen = this.sees(literal);
    if (seen) this.position += literal.length;
    return seen;
  }

  /** `pattern` must be sticky. */
  match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.position;
    const matched = pattern.exec(this.text)?.[0];
    this.position += matched?.length ?? 0;
    return matched;
  }

  skipSpaces(): this {
    this.match(/\s*/y);
    return this;
  }

  expect(literal: string): void {
    if (!this.skipSpaces().take(literal)) this.fail();
  }

  /** One or more of what `read` reads, with `separator` and any spaces between them. */
  separated<Item>(separator: string, read: () => Item): Item[] {
    const items: Item[] = [];
    do {
      this.skipSpaces();
      items.push(read());
    } while (this.skipSpaces().take(separator));
    return items;
  }

  quoted(): string | undefined {
    return this.match(QUOTED)
      ?.slice(1, -1)
      .replace(/\\(u[\da-fA-F]{4}|.)/gs, (_, escaped: string) =>
        escaped.length > 1 ? String.fromCharCode(Number.parseInt(escaped.slice(1), 16)) : (ESCAPES[escaped] ?? escaped),
      );
  }

  fail(): never {
    throw new PathSyntaxError();
  }
}
