/** Finds the `${…}` in a string. Braces must balance; a `${` that is never closed is plain text. */

import { checkNesting } from './budget.js';

/** Plain text, or the pieces of one expression's path, which may hold further expressions. */
export type Piece = string | Piece[];

function closingBraces(text: string): Map<number, number> {
  const closing = new Map<number, number>();
  const open: number[] = [];
  for (const { 0: brace, index } of text.matchAll(/[{}]/g)) {
    if (brace === '{') open.push(index);
    else closing.set(open.pop() ?? -1, index);
  }
  return closing;
}

export function splitIntoPieces(text: string, depth = 0): Piece[] {
  if (!text.includes('${')) return [text];
  checkNesting(depth);
  const closing = closingBraces(text);
  const pieces: Piece[] = [];
  let done = 0;
  const keepTextUpTo = (end: number): void => {
    if (end > done) pieces.push(text.slice(done, end).replaceAll('$${', () => '${'));
  };
  for (const { index } of text.matchAll(/(?<!\$)\$\{/g)) {
    const end = closing.get(index + 1);
    if (index < done || end === undefined) continue;
    keepTextUpTo(index);
    pieces.push(splitIntoPieces(text.slice(index + 2, end), depth + 1));
    done = end + 1;
  }
  keepTextUpTo(text.length);
  return pieces;
}
