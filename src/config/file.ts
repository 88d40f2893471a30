/** Reads a `.properties` or YAML file into entries, in the file's order. */

import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { Properties } from 'properties-file/parser';
import { type Document, isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseAllDocuments } from 'yaml';
import { codeOf, messageOf, StartupError } from '../common/errors.js';
import { type GivenSetting, relaxed } from './entry.js';

const MAX_FILE_BYTES = 1024 * 1024;
/** Aliases can multiply a small file, or nest it in itself. */
const MAX_YAML_NODES = 100_000;
const MAX_YAML_DEPTH = 50;
const PROFILE_KEYS = ['spring.config.activate.on-profile', 'spring.profiles'].map(relaxed);

function readBytes(path: string): Buffer {
  try {
    if (statSync(path).size > MAX_FILE_BYTES) throw new Error('it is larger than 1 MB');
    return readFileSync(path);
  } catch (error) {
    const reason = codeOf(error) === 'ENOENT' ? 'there is no such file' : messageOf(error);
    throw new StartupError(`Cannot read the settings file ${path}: ${reason}`);
  }
}

/** Windows tools write UTF-16, and Java's own encoding for these files is Latin-1. */
function decode(bytes: Buffer): string {
  const [first, second] = bytes;
  if ((first === 0xff && second === 0xfe) || second === 0) return new TextDecoder('utf-16le').decode(bytes);
  if ((first === 0xfe && second === 0xff) || first === 0) return new TextDecoder('utf-16be').decode(bytes);
  return isUtf8(bytes) ? new TextDecoder().decode(bytes) : bytes.toString('latin1');
}

/** Spring parts a `.properties` file into documents at lines of `#---`. */
function propertiesDocuments(text: string, path: string): GivenSetting[][] {
  let linesBefore = 0;
  return text.split(/^[#!]---[ \t]*$/m).map((document) => {
    const entries = new Properties(document).getProperties().map(({ key, value, startingLineNumber }) => ({
      key: key.trim(),
      text: value.trim(),
      origin: `${path} line ${linesBefore + startingLineNumber}`,
    }));
    linesBefore += document.split('\n').length - 1;
    return entries;
  });
}

function scalarText(node: unknown): string {
  if (!isScalar(node)) return node ? String(node) : '';
  return node.type === 'PLAIN' && /^(~|null)$/i.test(String(node.value)) ? '' : String(node.value).trim();
}

function documentEntries(document: Document, originAt: (offset: number) => string): GivenSetting[] {
  const [error] = [...document.errors, ...document.warnings.filter(({ code }) => code === 'TAG_RESOLVE_FAILED')];
  // The parser's message can quote the line, which may hold a secret.
  const fault = error?.code.toLowerCase().replaceAll('_', ' ');
  if (error) throw new StartupError(`${originAt(error.pos[0])} is not valid YAML: ${fault}`);

  const entries: GivenSetting[] = [];
  let visited = 0;
  const visit = (given: unknown, keys: string[], origin: string, depth: number): void => {
    if (++visited > MAX_YAML_NODES || depth > MAX_YAML_DEPTH) throw new StartupError(`${origin} nests too much`);
    const node = isAlias(given) ? given.resolve(document) : given;
    if (node === undefined) throw new StartupError(`${origin} is not valid YAML: quote a value that starts with *`);
    if (!isMap(node)) {
      const text = isSeq(node) ? node.items.map(scalarText).join(',') : scalarText(node);
      if (keys.length > 0) entries.push({ key: keys.join('.'), text, origin });
      else if (text !== '') throw new StartupError(`${origin} is not "key: value" YAML`);
      return;
    }
    const isMerge = ({ key }: { key: unknown }): boolean => scalarText(key) === '<<';
    for (const pair of [...node.items.filter(isMerge), ...node.items.filter((item) => !isMerge(item))]) {
      const at = isNode(pair.key) && pair.key.range ? originAt(pair.key.range[0]) : origin;
      visit(pair.value, isMerge(pair) ? keys : [...keys, scalarText(pair.key)], at, depth + 1);
    }
  };
  visit(document.contents, [], originAt(document.range?.[0] ?? 0), 0);
  return entries;
}

function yamlDocuments(text: string, path: string): GivenSetting[][] {
  const lineCounter = new LineCounter();
  // The failsafe schema leaves every value as it was typed: 007 stays 007.
  const documents = parseAllDocuments(text, { lineCounter, schema: 'failsafe', uniqueKeys: false });
  const originAt = (offset: number): string => `${path} line ${lineCounter.linePos(offset).line}`;
  return [...documents].map((document) => documentEntries(document, originAt));
}

function documentsOf(text: string, path: string): GivenSetting[][] {
  if (/\.(ya?ml|json)$/i.test(path)) return yamlDocuments(text, path);
  if (/\.properties$/i.test(path)) return propertiesDocuments(text, path);
  throw new StartupError(`Cannot tell the format of ${path}: its name must end in .properties, .yml or .yaml`);
}

/** Documents that belong to a Spring profile are left out. */
export function readSettingsFile(path: string): GivenSetting[] {
  return documentsOf(decode(readBytes(path)).replace(/\r\n?/g, '\n'), path)
    .filter((entries) => !entries.some(({ key }) => PROFILE_KEYS.includes(relaxed(key))))
    .flat();
}
