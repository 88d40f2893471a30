/** A request that is passed to Conductor goes with Downbeat's own key, so it needs `admin` unless it is listed here. */

import type { Permission } from '../../wire/access.js';
import { readingsOf } from './targets.js';

/** `*` is one name or id, but not a word with which Conductor begins other routes. */
const ANY = '(?!(?:bulk|execute|test|poll|queue|decide)(?:[./]|$))[^/]+';
const STATUS = '(in_progress|completed|failed|failed_with_terminal_error)';

const LISTED: [Permission, method: string, paths: string[]][] = [
  ['read', 'GET', ['metadata/(workflow|taskdefs)(/_)?', 'metadata/(workflow|task)/_/(tags|versions)']],
  ['read', 'GET', ['workflow/*(/status|/tasks)?', 'workflow/running/_', 'workflow/*/correlated/_']],
  ['read', 'GET', ['tasks/*(/log)?', 'tasks/queue/(size|sizes|all|all/verbose|polldata|polldata/all)']],
  ['read', 'POST', ['workflow/*/correlated', 'workflow/bulk/search', 'metadata/workflow/validate']],
  ['work', 'GET', ['tasks/poll(/batch)?/_']],
  ['work', 'POST', ['tasks(/update-v2)?', 'tasks/*/(log|ack)', `tasks/*/_/${STATUS}(/sync)?`]],
  ['work', 'POST', ['workflow(/*)?', 'workflow/execute/_(/\\d+)?']],
  ['operate', 'PUT', ['workflow/(bulk|*)/(pause|resume)']],
  ['operate', 'POST', ['workflow/*/(retry|restart|rerun)', 'workflow/bulk/(retry|restart|terminate)']],
  ['operate', 'DELETE', ['workflow/*']],
];

const RULES = LISTED.map(([permission, method, paths]) => {
  // `_` is any one name.
  const pattern = paths.join('|').replace(/\*|(?<=\/)_/g, (wildcard) => (wildcard === '*' ? ANY : '[^/]+'));
  return { permission, method, pattern: new RegExp(`^api/(?:${pattern})$`) };
});

/** Every way in which a server might read the path must lead to the same permission. */
export function permissionToPass(method: string, url: string): Permission {
  const path = url.replace(/\?.*/s, '');
  const asGet = method === 'HEAD' ? 'GET' : method;
  const spellings = [path.toLowerCase().replace(/^\/|\/$/g, ''), ...readingsOf(path).map((steps) => steps.join('/'))];
  const [first, ...others] = spellings.map(
    (spelling) => RULES.find((rule) => rule.method === asGet && rule.pattern.test(spelling))?.permission,
  );
  // Spring can be set up to take the method from this parameter.
  const overridesMethod = new URLSearchParams(url.slice(path.length)).has('_method');
  return first && !overridesMethod && others.every((other) => other === first) ? first : 'admin';
}
