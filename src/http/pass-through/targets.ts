/**
 * Decides which requests may be passed to the attached server. A path is judged as the most lenient server would read
 * it, so that no spelling reaches a route which its plain form would not.
 */

import { InvalidInput, Refusal } from '../../common/errors.js';

const OWN_PREFIXES = ['scheduler', 'retention', 'changes'];
const MOST_DECODINGS = 4;

/** Every route that deletes a workflow from the store, in Conductor and in Orkes's edition. */
const REMOVING =
  /^workflow\/[^/]+\/(remove|terminate-remove|delete)(\.\w*)?$|^agent\/executions\/(prune|.+\/record)(\.\w*)?$/;
/** Reading cannot delete, and a workflow may well be called `remove`. */
const READING = ['GET', 'HEAD', 'OPTIONS'];

function decoded(path: string): string {
  let text = path;
  for (let round = 0; round < MOST_DECODINGS; round++) {
    text = text.replace(/%([0-7][\da-f])/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
  }
  return text;
}

function stepsOf(path: string): string[] {
  return path
    .toLowerCase()
    .split(/[/\\]/)
    .map((step) => step.replace(/;.*/s, '').trim())
    .filter((step) => step !== '');
}

/** Servers differ in whether they drop `;parameters` before decoding or after. */
export function readingsOf(path: string): string[][] {
  return [stepsOf(decoded(path)), stepsOf(decoded(path.replace(/;[^/]*/g, '')))];
}

/**
 * The part of `url` below `/api`, unchanged; undefined when the path is Downbeat's own. Throws for a path that must
 * not be passed on.
 */
export function targetOf(method: string, url: string, ownsToken: boolean): string | undefined {
  const [, target, path] = /^\/[^/?]+((\/[^?]*)(?:\?.*)?)$/s.exec(url) ?? [];
  if (target === undefined || path === undefined) return undefined;
  if (/[#\p{Cc}]/u.test(path) || /\p{Cc}/u.test(decoded(path))) {
    throw InvalidInput.at('path', 'must not contain # or a control character');
  }
  for (const steps of readingsOf(path)) {
    if (steps.some((step) => step === '.' || step === '..')) throw InvalidInput.at('path', 'must not step to . or ..');
    const [first = ''] = steps;
    if (OWN_PREFIXES.includes(first) || (ownsToken && first === 'token')) return undefined;
    if (!READING.includes(method) && REMOVING.test(steps.join('/'))) {
      throw new Refusal(
        400,
        'This request could delete workflows past holds and the audit, so it is not passed to Conductor. ' +
          'Use DELETE /api/workflow/{id}/remove or /api/workflow/bulk/remove, spelled exactly so',
      );
    }
  }
  return target;
}
