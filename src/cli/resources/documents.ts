/**
 * Reads YAML or JSON into entries that remember their lines. YAML is read as version 1.2 whatever it declares, so dates,
 * `on` and `no` stay text; what that version would still misread is refused.
 */

import { parse as parseStrictJson } from 'lossless-json';
import {
  Composer,
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  Parser,
  parseDocument,
  type Scalar,
  visit,
} from 'yaml';
import { messageOf } from '../../common/errors.js';
import { parseJson } from '../../common/json.js';
import { FaultAtLine, lineAt } from './text.js';

/** The place in a file of a document, or of an item if the document is a list. */
export interface FileEntry {
  /** `file:line` of the field at this dotted path, or of the nearest field around it. */
  placeOf(path?: string): string;
}

/** `value` is kept out of `entry`, so that it can be freed once it is parsed. */
export interface ReadEntry {
  entry: FileEntry;
  value: unknown;
}

type LineOf = (offset: number) => number;

const MOST_ALIAS_USES = 50_000;
const QUOTE_IT = 'a value that starts with * or @ must be in quotes, as in cronExpression: "*/5 * * * * *"';

const YAML_OPTIONS = {
  schema: 'core',
  merge: true,
  intAsBigInt: true,
  stringKeys: true,
  resolveKnownTags: false,
} as const;

/** Reads one document at a time. Throws `FaultAtLine`. */
export function* entriesIn(file: string, text: string): Generator<ReadEntry> {
  const lineCounter = new LineCounter();
  lineCounter.addNewLine(0);
  for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', end + 1)) lineCounter.addNewLine(end + 1);
  const lineOf: LineOf = (offset) => lineCounter.linePos(offset).line;

  // A syntax tree is a hundred times the size of its text, so it is dropped, and built again to place a problem.
  let latest: { start: number; document: Document } | undefined;
  const entryAt = (start: number, end: number, root: string[]): FileEntry => ({
    placeOf(path = '') {
      if (latest?.start !== start) latest = { start, document: parseDocument(text.slice(start, end), YAML_OPTIONS) };
      return `${file}:${lineOf(start + offsetOf(latest.document, [...root, ...path.split('.')]))}`;
    },
  });
  const entriesOf = (value: unknown, start: number, end: number): ReadEntry[] => {
    if (Array.isArray(value))
      return value.map((item, index) => ({ value: item, entry: entryAt(start, end, [String(index)]) }));
    return value === null ? [] : [{ value, entry: entryAt(start, end, []) }];
  };

  if (/\.json$/i.test(file)) return yield* text.trim() === '' ? [] : entriesOf(jsonIn(text), 0, text.length);
  for (const document of new Composer(YAML_OPTIONS).compose(new Parser().parse(text))) {
    if (text.slice(document.range[0], document.range[2]).includes('\u00A0')) checkSpaces(document, lineOf);
    checkSyntax(document, text, lineOf);
    yield* entriesOf(contentsOf(document, lineOf), document.range[0], document.range[2]);
  }
}

/** The native parser is quick, but accepts a key that is given twice, and not every Node says where a mistake is. */
function jsonIn(text: string): unknown {
  try {
    parseStrictJson(text);
    return parseJson(text);
  } catch (error) {
    const [, cause = messageOf(error), position = 0] = /^(.*) at position (\d+)$/s.exec(messageOf(error)) ?? [];
    throw new FaultAtLine(lineAt(text, Number(position)), `not valid JSON: ${cause}`);
  }
}

/** Text pasted from a web page has no-break spaces, which YAML takes for part of a key or a value. */
function checkSpaces(document: Document, lineOf: LineOf): void {
  visit(document, {
    Scalar: (_, { type, source = '', range }) => {
      if (type !== 'PLAIN' || !/(^-?|\S:)\u00A0/.test(source)) return;
      throw new FaultAtLine(lineOf(range?.[0] ?? 0), 'this has a no-break space; use a plain space, or quotes');
    },
  });
}

function checkSyntax(document: Document, text: string, lineOf: LineOf): void {
  const [fault] = [...document.errors, ...document.warnings];
  if (!fault) return;
  const line = lineOf(fault.pos[0]);
  const isUnquoted = /(^|[:,[-]\s)\s{0,200}(@|\*[^a-z_])/i.test(text.split('\n', line).at(-1) ?? '');
  throw new FaultAtLine(line, isUnquoted && fault.code !== 'DUPLICATE_KEY' ? QUOTE_IT : fault.message);
}

function contentsOf(document: Document, lineOf: LineOf): unknown {
  const anchors = new Set<string | undefined>();
  visit(document, {
    Node: (_, node) => {
      const line = (): number => lineOf(node.range?.[0] ?? 0);
      if (isAlias(node) && !anchors.has(node.source)) {
        throw new FaultAtLine(line(), `no anchor &${node.source} comes before this in its document; ${QUOTE_IT}`);
      }
      anchors.add(node.anchor);
      if (isScalar(node)) settleNumber(node, line);
    },
  });
  try {
    return document.toJS({ maxAliasCount: MOST_ALIAS_USES });
  } catch (error) {
    throw new FaultAtLine(lineOf(document.range?.[0] ?? 0), messageOf(error));
  }
}

/** Keeps an integer as a bigint only where a double could not hold it. */
function settleNumber(node: Scalar, line: () => number): void {
  if (typeof node.value !== 'bigint') return;
  if (/^[-+]?0\d/.test(node.source ?? '')) {
    throw new FaultAtLine(
      line(),
      `${node.source} would lose its leading zero; put it in quotes, or write ${node.value}`,
    );
  }
  if (Number.isSafeInteger(Number(node.value))) node.value = Number(node.value);
}

function offsetOf(document: Document, path: readonly string[]): number {
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const step of path) {
    if (isAlias(node)) node = node.resolve(document);
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === step) : undefined;
    const marker = isSeq(node) && step !== '' ? node.items[Number(step)] : pair?.key;
    if (!isNode(marker)) break;
    offset = marker.range?.[0] ?? offset;
    node = pair ? pair.value : marker;
  }
  return offset;
}
