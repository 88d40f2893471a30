/** Keeps users' text from steering a terminal. */

/** Control characters, line separators, marks that reorder text, and lone surrogates. */
export const UNPRINTABLE = /[\p{Cc}\p{Cs}\u2028\u2029\u202A-\u202E\u2066-\u2069\uFEFF]/gu;

/** One line, with each unprintable character as an escape that JSON and YAML read back. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) =>
    character === '\n' ? '\\n' : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
