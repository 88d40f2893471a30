/** Writes values as YAML or JSON that reads back unchanged and is safe to show on a terminal. */

import { structuredPatch } from 'diff';
import { Document, Scalar, visit } from 'yaml';
import { indentJson, type JsonObject } from '../../common/json.js';
import { printable, UNPRINTABLE } from '../terminal/printable.js';
import type { Colour, Terminal } from '../terminal/terminal.js';

/** Quotes what a YAML 1.1 reader would take for a date or a boolean, too. */
export function yamlLines(value: JsonObject): string[] {
  const document = new Document(value, { aliasDuplicateObjects: false, compat: 'yaml-1.1' });
  visit(document, {
    Scalar: (_, node) => {
      if (typeof node.value === 'string' && needsQuotes(node.value)) node.type = Scalar.QUOTE_DOUBLE;
    },
  });
  return linesOf(document.toString({ lineWidth: 0, doubleQuotedAsJSON: true }).slice(0, -1));
}

const needsQuotes = (text: string): boolean =>
  text === '<<' || text.includes('\u00A0') || text.search(UNPRINTABLE) >= 0;

export const jsonLines = (value: unknown): string[] => linesOf(indentJson(value, 2));

const linesOf = (text: string): string[] => text.split('\n').map(printable);

const DIFF_COLOURS: Record<string, Colour> = { '+': 'green', '-': 'red' };

/** Prints the changed lines of the two as YAML, marked `-` and `+`, with a little context. */
export function showDiff(terminal: Terminal, heading: string, before?: JsonObject, after?: JsonObject): void {
  const text = (value?: JsonObject): string => (value ? `${yamlLines(value).join('\n')}\n` : '');
  const { hunks } = structuredPatch('', '', text(before), text(after), '', '', { context: 2 });
  terminal.line(heading, 'bold');
  for (const line of hunks.flatMap(({ lines }, index) => (index === 0 ? lines : [' ...', ...lines])))
    terminal.line(`${line.charAt(0)} ${line.slice(1)}`, DIFF_COLOURS[line.charAt(0)]);
  terminal.line();
}
