/** Runs a script in a QuickJS context of its own, which has the language's built-ins and nothing of the host. */

/** @import { Job, Outcome } from '../job.js' */

import { getQuickJS, Scope } from 'quickjs-emscripten';
import { javaMethodsFor } from './java-methods.js';
import { PRELUDE } from './prelude.js';

const quickjs = await getQuickJS();

/** Without a limit of its own, endless recursion overruns the module's stack and aborts it. */
const STACK_BYTES = 512 * 1024;

/** @type {(job: Job) => Outcome} */
export function run({ source, input, bigintMark = '' }) {
  return Scope.withScope((scope) => {
    const context = scope.manage(quickjs.newContext());
    context.runtime.setMaxStackSize(STACK_BYTES);
    const prelude = scope.manage(context.evalCode(PRELUDE, 'prelude', { type: 'global' }).unwrap());
    const texts = [input, bigintMark].map((text) => scope.manage(context.newString(text)));
    const printers = scope.manage(context.callFunction(prelude, context.undefined, texts).unwrap());
    scope.manage(context.evalCode(javaMethodsFor(source), 'prelude', { type: 'global' }).unwrap());

    const ended = scope.manage(context.evalCode(source, 'script', { type: 'global' }));
    const printed = ended.error ? ended : scope.manage(context.callMethod(printers, 'result', [ended.value]));
    if (!printed.error) return { output: context.getString(printed.value) };

    const described = scope.manage(context.callMethod(printers, 'error', [printed.error]));
    return { error: described.error ? 'The script threw' : String(JSON.parse(context.getString(described.value))) };
  });
}
