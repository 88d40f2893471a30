/** The `query` and `sort` of Conductor's search routes. What is not understood is refused, never ignored. */

import { InvalidInput } from '../common/errors.js';

const MAX_QUERY_LENGTH = 100_000;
const MAX_QUERY_CLAUSES = 50;
const MAX_SORT_KEYS = 10;

const COMPARISONS = ['=', '!=', '<', '>', '<=', '>='] as const;
export type Operator = (typeof COMPARISONS)[number] | 'IN';

/** `field` is spelled as it was given, and is empty for a bare word. Only `IN` has more than one value. */
export interface Clause {
  field: string;
  operator: Operator;
  values: string[];
}

export interface SortKey {
  field: string | undefined;
  descending: boolean;
}

interface Token {
  kind: 'word' | 'quoted' | 'sign';
  text: string;
  start: number;
  end: number;
}

/** A quote inside a word is a letter like any other, as in `bob's-report`. */
const TOKEN =
  /\s*(?:(?<quoted>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')|(?<sign>[<>!=]=|<>|[=<>(),])|(?<word>(?!["'])(?:[^\s=<>(),!]|!(?!=))+))/sy;
const SYNONYMS = new Map([
  ['==', '='],
  ['<>', '!='],
]);
/** Words of other query languages, which would be misread if they were taken for part of a value. */
const RESERVED = /^(AND|OR|NOT|IN|BETWEEN|LIKE|IS|STARTS_WITH|&&|\|\|)$/i;

const refusal = (message: string): InvalidInput => InvalidInput.at('query', message);
const isWord = (token: Token | undefined, word: string): boolean =>
  token?.kind === 'word' && token.text.toUpperCase() === word;
const isPlainWord = (token: Token | undefined): boolean => token?.kind === 'word' && !RESERVED.test(token.text);

function tokenize(query: string): Token[] {
  const tokens: Token[] = [];
  for (let end = 0; end < query.length; ) {
    TOKEN.lastIndex = end;
    const { quoted, sign, word } = TOKEN.exec(query)?.groups ?? {};
    const raw = quoted ?? sign ?? word;
    if (raw === undefined) throw refusal('a quote is not closed');
    end = TOKEN.lastIndex;
    const place = { start: end - raw.length, end };
    if (quoted) tokens.push({ kind: 'quoted', text: quoted.slice(1, -1).replace(/\\(["'\\])/g, '$1'), ...place });
    else tokens.push({ kind: sign ? 'sign' : 'word', text: SYNONYMS.get(raw) ?? raw, ...place });
  }
  return tokens;
}

class QueryReader {
  private readonly tokens: Token[];
  private position = 0;

  constructor(private readonly query: string) {
    this.tokens = tokenize(query);
  }

  /** With AND as the only connective, parentheses around clauses change nothing; they need only balance. */
  clauses(): Clause[] {
    const clauses: Clause[] = [];
    let open = 0;
    do {
      if (clauses.length === MAX_QUERY_CLAUSES) throw refusal(`must have at most ${MAX_QUERY_CLAUSES} clauses`);
      while (this.takeSign('(')) open++;
      clauses.push(this.clause());
      while (open > 0 && this.takeSign(')')) open--;
    } while (this.takeWord('AND'));
    if (this.next) throw this.unexpected('AND');
    if (open > 0) throw this.unexpected('")"');
    return clauses;
  }

  private get next(): Token | undefined {
    return this.tokens[this.position];
  }

  private clause(): Clause {
    const first = this.value('a field');
    if (this.takeWord('IN')) return { field: this.asField(first), operator: 'IN', values: this.list() };
    const operator = COMPARISONS.find((sign) => this.takeSign(sign));
    if (operator) return { field: this.asField(first), operator, values: [this.value(`a value for ${first}`)] };
    return { field: '', operator: '=', values: [first] };
  }

  private asField(text: string): string {
    if (!/^[\w.-]+$/.test(text)) throw refusal(`${JSON.stringify(text.slice(0, 50))} is not the name of a field`);
    return text;
  }

  /** Inside the parentheses nothing can be misread, so an unquoted value may hold spaces and reserved words. */
  private list(): string[] {
    if (!this.takeSign('(')) throw this.unexpected('"(" after IN');
    const values: string[] = [];
    do {
      const first = this.next;
      if (!first || first.kind === 'sign') throw this.unexpected('a value');
      let end = first.end;
      for (this.position++; first.kind === 'word' && this.next?.kind === 'word'; this.position++) end = this.next.end;
      values.push(first.kind === 'word' ? this.query.slice(first.start, end) : first.text);
    } while (this.takeSign(','));
    if (!this.takeSign(')')) throw this.unexpected('"," or ")"');
    return values;
  }

  private value(expected: string): string {
    const token = this.next;
    if (!token || !(token.kind === 'quoted' || isPlainWord(token))) throw this.unexpected(expected);
    this.position++;
    return token.text;
  }

  private takeSign(sign: string): boolean {
    return this.takeIf(this.next?.kind === 'sign' && this.next.text === sign);
  }

  private takeWord(word: string): boolean {
    return this.takeIf(isWord(this.next, word));
  }

  private takeIf(matches: boolean): boolean {
    if (matches) this.position++;
    return matches;
  }

  private unexpected(expected: string): InvalidInput {
    const token = this.next;
    if (!token) return refusal(`expected ${expected} at the end`);
    if (isWord(token, 'OR')) return refusal('OR is not supported; for several values write field IN (a, b)');
    return refusal(
      `expected ${expected} at character ${token.start + 1}, found ${JSON.stringify(token.text.slice(0, 50))}; ` +
        'clauses use =, !=, <, >, <=, >= or IN and are joined by AND, and a value with spaces needs quotes',
    );
  }
}

/** No clauses for a blank query or `*`. */
export function parseSearchQuery(text: string | undefined): Clause[] {
  const query = text?.trim() ?? '';
  if (query === '' || query === '*') return [];
  if (query.length > MAX_QUERY_LENGTH) throw refusal(`must be at most ${MAX_QUERY_LENGTH} characters`);
  if (query.includes('\0') || !query.isWellFormed()) throw refusal('must not contain NUL or a lone surrogate');
  return new QueryReader(query).clauses();
}

function parseSortKey(text: string): SortKey {
  if (/^(ASC|DESC)$/i.test(text)) return { field: undefined, descending: /^DESC$/i.test(text) };
  const [, field, direction = 'ASC'] = /^([\w.-]+)(?:(?:\s*:\s*|\s+)(ASC|DESC))?$/i.exec(text) ?? [];
  if (!field) throw InvalidInput.at('sort', `${JSON.stringify(text.slice(0, 50))} is not field:ASC or field:DESC`);
  return { field, descending: /^DESC$/i.test(direction) };
}

/** `a:ASC|b:DESC`. A field alone ascends; a direction alone leaves the field to the route. */
export function parseSort(text: string | undefined): SortKey[] {
  const keys = (text ?? '').split(/[|,]/).filter((key) => key.trim() !== '');
  if (keys.length > MAX_SORT_KEYS) throw InvalidInput.at('sort', `must name at most ${MAX_SORT_KEYS} fields`);
  return keys.map((key) => parseSortKey(key.trim()));
}
