/**
 * Globs over workflow names: `*`, `?`, `[a-z]`, `[!a-z]`, `{one,other}` and `\` to escape. A name is no path, so `/`
 * and `.` are ordinary. Matching takes at most pattern × name steps, whatever the pattern.
 */

const MAX_ALTERNATIVES = 100;

/** A literal character is a string. */
type Token = string | typeof ANY_TEXT | CharacterSet;
interface CharacterSet {
  source: string;
  has(character: string): boolean;
}
const ANY_TEXT = Symbol('*');
const ANY_CHARACTER: CharacterSet = { source: '?', has: () => true };

/** Its alternatives, with the braces multiplied out. */
export type Glob = readonly (readonly Token[])[];

export class GlobError extends Error {}

function parseSet(source: string): CharacterSet {
  const negated = /^\[[!^]/.test(source);
  const body = source.slice(negated ? 2 : 1, -1);
  const code = (character: string): number => character.codePointAt(0) ?? 0;
  const ranges = [...body.matchAll(/(.)(?:-(.))?/gsu)].map(([, low = '', high = low]) => ({
    low: code(low),
    high: code(high),
  }));
  if (ranges.length === 0 || ranges.some(({ low, high }) => low > high)) {
    throw new GlobError(`${source} matches no character`);
  }
  return { source, has: (one) => ranges.some(({ low, high }) => low <= code(one) && code(one) <= high) !== negated };
}

function parseToken(piece: string): Token {
  if (piece === '*') return ANY_TEXT;
  if (piece === '?') return ANY_CHARACTER;
  if (['[', '{', '\\'].includes(piece))
    throw new GlobError(`${piece} is not closed; for the character, write \\${piece}`);
  if (piece.startsWith('[')) return parseSet(piece);
  return piece.startsWith('\\') ? piece.slice(1) : piece;
}

const piecesOf = (text: string): string[] => text.match(/\\.|\[[^\]]*\]|\{[^{}]*\}|./gsu) ?? [];

export function parseGlob(text: string): Glob {
  let alternatives: Token[][] = [[]];
  for (const piece of piecesOf(text)) {
    const choices = /^\{.*\}$/su.test(piece) ? piece.slice(1, -1).split(/(?<!\\),/) : [piece];
    if (alternatives.length * choices.length > MAX_ALTERNATIVES) {
      throw new GlobError(`has more than ${MAX_ALTERNATIVES} alternatives`);
    }
    const endings = choices.map((choice) => piecesOf(choice).map(parseToken));
    alternatives = alternatives.flatMap((start) => endings.map((ending) => [...start, ...ending]));
  }
  return alternatives;
}

function absorbs(token: Token | undefined, other: Token | undefined): boolean {
  if (typeof token !== 'object') return token === other;
  if (typeof other === 'string') return token.has(other);
  return typeof other === 'object' && (token === ANY_CHARACTER || token.source === other.source);
}

/** On a mismatch it lets the latest `*` take one more token, which is all the going back that a glob needs. */
function fits(pattern: readonly Token[], subject: readonly Token[], agree = absorbs): boolean {
  let [at, star, taken] = [0, -1, 0];
  for (let index = 0; index < subject.length; ) {
    if (pattern[at] === ANY_TEXT) [star, taken] = [at++, index];
    else if (agree(pattern[at], subject[index])) [at, index] = [at + 1, index + 1];
    else if (star >= 0) [at, index] = [star + 1, ++taken];
    else return false;
  }
  return pattern.slice(at).every((token) => token === ANY_TEXT);
}

export function matches(glob: Glob, name: string): boolean {
  const characters = [...name];
  return glob.some((pattern) => fits(pattern, characters));
}

/** True only if `glob` matches every name that `other` does. It may miss that for intricate pairs. */
export function covers(glob: Glob, other: Glob): boolean {
  if (glob.length * other.length > MAX_ALTERNATIVES) return false;
  return other.every((subject) => glob.some((pattern) => fits(pattern, subject)));
}

/** Whether some character suits both. Two ranges that meet share an end; the extra characters serve negated sets. */
function shareCharacter(one: Token | undefined, other: Token | undefined): boolean {
  if (typeof one !== 'object' || typeof other !== 'object') return absorbs(one, other) || absorbs(other, one);
  return [...`${one.source}${other.source}a0_é`].some((character) => one.has(character) && other.has(character));
}

/** When both have a `*`, only what comes before the first and after the last can conflict. */
function shareName(one: readonly Token[], other: readonly Token[]): boolean {
  if (!one.includes(ANY_TEXT)) return fits(other, one, shareCharacter);
  if (!other.includes(ANY_TEXT)) return fits(one, other, shareCharacter);
  const startAlike = (a: readonly Token[], b: readonly Token[]): boolean =>
    a.slice(0, Math.min(a.indexOf(ANY_TEXT), b.indexOf(ANY_TEXT))).every((token, at) => shareCharacter(token, b[at]));
  return startAlike(one, other) && startAlike(one.toReversed(), other.toReversed());
}

/** Whether some name matches both. For a pair with very many alternatives it assumes so. */
export function overlaps(glob: Glob, other: Glob): boolean {
  if (glob.length * other.length > MAX_ALTERNATIVES) return true;
  return glob.some((one) => other.some((two) => shareName(one, two)));
}
