/** "Did you mean": suggests a name only when it is close enough to be a typing mistake. */

import { distance } from 'fastest-levenshtein';

const LONGEST_COMPARED = 200;
const MOST_LISTED = 40;

/** Swapping two neighbouring letters is one mistake, though it is two edits. */
function mistakes(wrong: string, right: string): number {
  const edits = distance(wrong, right);
  if (edits !== 2 || wrong.length !== right.length) return edits;
  const at = wrong.split('').findIndex((letter, index) => letter !== right[index]);
  return wrong[at] === right[at + 1] && wrong[at + 1] === right[at] ? 1 : edits;
}

/** The closest candidate, ignoring letter case. One mistake is allowed for every four letters, up to three. */
export function nearest(wrong: string, candidates: Iterable<string>): string | undefined {
  const lowered = wrong.slice(0, LONGEST_COMPARED).toLowerCase();
  let best: string | undefined;
  let allowed = Math.min(Math.floor((lowered.length + 1) / 4), 3);
  for (const candidate of candidates) {
    const found = mistakes(lowered, candidate.toLowerCase());
    if (found <= allowed) [best, allowed] = [candidate, found - 1];
  }
  return best;
}

/** The end of a message about a wrong name: "did you mean X?", or else the valid names. */
export function suggestion(wrong: string, candidates: Iterable<string>): string {
  const names = [...candidates];
  const meant = nearest(wrong, names);
  if (meant !== undefined) return `did you mean ${meant}?`;
  const more = names.length > MOST_LISTED ? ` and ${names.length - MOST_LISTED} more` : '';
  return names.length === 0 ? 'there are none' : `use one of ${names.slice(0, MOST_LISTED).join(', ')}${more}`;
}
