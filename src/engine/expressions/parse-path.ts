/** Turns the text between `${` and `}` into a Path. */

import { LRUCache } from 'lru-cache';
import { RE2JS } from 're2js';
import { messageOf } from '../../common/errors.js';
import { parseJson } from '../../common/json.js';
import { checkNesting, ExpressionError } from './budget.js';
import { COMPARISONS } from './comparisons.js';
import type { Condition, Operand, Path, Step } from './path.js';
import { PathSyntaxError, TextCursor } from './text-cursor.js';

const MAX_PATH_LENGTH = 100_000;
const MAX_PATTERN_LENGTH = 1000;

const NAME = /[^.[( ]+/y;
/** Inside a filter or a function's parentheses, a name also ends where an operator or the next parameter begins. */
const INNER_NAME = /[^.[(\s)\],<>=!~&|]+/y;
const INTEGER = /-?\d{1,10}/y;
const SCALAR = /-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false|null/y;
const OPERATOR = /[<>=!~]+|[a-zA-Z]+/y;
const PATTERN = /\/(?:[^/\\]|\\.)*\/[a-zA-Z]*/sy;
const PATTERN_FLAGS = { i: RE2JS.CASE_INSENSITIVE, s: RE2JS.DOTALL, m: RE2JS.MULTILINE };

function isDefinite(step: Step): boolean {
  if (step.kind === 'indexes') return step.indexes.length === 1;
  return step.kind === 'fields' ? step.merged : step.kind === 'field' || step.kind === 'function';
}

/** Patterns are matched in linear time, which rules out look-arounds and back-references. */
function compilePattern(literal: string): RE2JS {
  if (literal.length > MAX_PATTERN_LENGTH) {
    throw new ExpressionError(`A filter's pattern is longer than ${MAX_PATTERN_LENGTH} characters`);
  }
  const end = literal.lastIndexOf('/');
  const flags = Object.entries(PATTERN_FLAGS).filter(([letter]) => literal.includes(letter, end));
  try {
    return RE2JS.compile(
      literal.slice(1, end),
      flags.reduce((all, [, flag]) => all | flag, 0),
    );
  } catch (error) {
    throw new ExpressionError(`The pattern ${literal} cannot be used in a filter: ${messageOf(error)}`);
  }
}

class PathReader extends TextCursor {
  private depth = 0;

  whole(): Path {
    const path = this.path();
    return this.atEnd ? path : this.fail();
  }

  private path(): Path {
    const start = this.take('$') ? 'root' : this.take('@') ? 'current' : this.fail();
    const steps: Step[] = [];
    while (this.sees('.') || this.sees('[')) steps.push(this.step());
    return { start: this.depth === 0 ? 'root' : start, steps, definite: steps.every(isDefinite) };
  }

  private step(): Step {
    if (this.take('..')) return { kind: 'scan', step: this.selector() };
    this.take('.');
    return this.selector();
  }

  private selector(): Step {
    if (this.take('*')) return { kind: 'wildcard' };
    if (this.take('[')) return this.enclosed(']', () => this.bracketed());
    const name = this.match(this.depth === 0 ? NAME : INNER_NAME) ?? this.fail();
    if (!this.take('(')) return { kind: 'field', name };
    const parameters = this.enclosed(')', () => (this.sees(')') ? [] : this.separated(',', () => this.operand())));
    return { kind: 'function', name, parameters };
  }

  private enclosed<Inside>(closing: string, read: () => Inside): Inside {
    checkNesting(++this.depth);
    this.skipSpaces();
    const inside = read();
    this.expect(closing);
    this.depth--;
    return inside;
  }

  private bracketed(): Step {
    if (this.take('*')) return { kind: 'wildcard' };
    if (this.take('?')) {
      this.expect('(');
      return { kind: 'filter', condition: this.enclosed(')', () => this.condition()) };
    }
    return this.sees("'") || this.sees('"') ? this.names() : this.positions();
  }

  private names(): Step {
    const names = this.separated(',', () => this.quoted() ?? this.fail());
    const [name] = names;
    if (name !== undefined && names.length === 1) return { kind: 'field', name };
    return { kind: 'fields', names, merged: !this.sees('].') && !this.sees('][') };
  }

  private positions(): Step {
    const first = this.integer();
    if (this.take(':')) {
      const to = this.integer();
      // A stride is accepted and has no effect, as in Conductor.
      if (this.take(':')) this.integer();
      return first === undefined && to === undefined ? this.fail() : { kind: 'slice', from: first, to };
    }
    const others = this.take(',') ? this.separated(',', () => this.integer() ?? this.fail()) : [];
    return { kind: 'indexes', indexes: [first ?? this.fail(), ...others] };
  }

  private integer(): number | undefined {
    const digits = this.skipSpaces().match(INTEGER);
    this.skipSpaces();
    return digits === undefined ? undefined : Number(digits);
  }

  private condition(): Condition {
    const all = (): Condition => ({ kind: 'and', conditions: this.separated('&&', () => this.term()) });
    return { kind: 'or', conditions: this.separated('||', all) };
  }

  private term(): Condition {
    const negated = this.take('!');
    const condition = this.skipSpaces().take('(') ? this.enclosed(')', () => this.condition()) : this.comparison();
    return negated ? { kind: 'not', condition } : condition;
  }

  private comparison(): Condition {
    const left = this.operand();
    const operator = this.skipSpaces().match(OPERATOR)?.toLowerCase();
    if (operator === undefined) return left.kind === 'path' ? { kind: 'exists', path: left.path } : this.fail();
    if (!COMPARISONS.has(operator)) this.fail();
    return { kind: 'compare', operator, left, right: this.skipSpaces().operand() };
  }

  private operand(): Operand {
    if (this.sees('$') || this.sees('@')) return { kind: 'path', path: this.path() };
    const pattern = this.match(PATTERN);
    return pattern ? { kind: 'pattern', pattern: compilePattern(pattern) } : { kind: 'literal', value: this.literal() };
  }

  /** JSON, with single quotes allowed. */
  private literal(): unknown {
    if (this.take('[')) {
      return this.enclosed(']', () => (this.sees(']') ? [] : this.separated(',', () => this.literal())));
    }
    if (this.take('{')) {
      return Object.fromEntries(
        this.enclosed('}', () => (this.sees('}') ? [] : this.separated(',', () => this.entry()))),
      );
    }
    return this.quoted() ?? parseJson((this.match(SCALAR) ?? this.fail()).replace(/^(-?)0+(?=\d)/, '$1'));
  }

  private entry(): [string, unknown] {
    const key = this.quoted() ?? this.fail();
    this.expect(':');
    return [key, this.skipSpaces().literal()];
  }
}

function read(text: string): Path | undefined {
  try {
    return new PathReader(/^[$@]/.test(text) ? text : `$.${text}`).whole();
  } catch (error) {
    if (error instanceof PathSyntaxError) return undefined;
    throw error;
  }
}

const parsed = new LRUCache<string, { path: Path | undefined }>({
  max: 10_000,
  maxSize: 1_000_000,
  sizeCalculation: (_, text) => text.length + 1,
  memoMethod: (text) => ({ path: read(text.trim()) }),
});

/** Undefined when the text is no path. */
export function parsePath(text: string): Path | undefined {
  if (text.length > MAX_PATH_LENGTH) {
    throw new ExpressionError(`An expression is longer than ${MAX_PATH_LENGTH} characters`);
  }
  return parsed.memo(text).path;
}
