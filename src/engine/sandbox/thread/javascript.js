/** Runs a script in a QuickJS context of its own, which has the language's built-ins and nothing of the host. */

/** @import { Job, Outcome } from '../job.js' */

import { getQuickJS, Scope } from 'quickjs-emscripten';

const quickjs = await getQuickJS();

/** Without a limit of its own, endless recursion overruns the module's stack and aborts it. */
const STACK_BYTES = 512 * 1024;

/**
 * Runs inside the context before the script: binds `$`, and answers with the functions that turn the script's result,
 * or what it threw, into text. A 64-bit integer is a BigInt there, and JSON.stringify prints it whole.
 */
const PRELUDE = `(input, mark) => {
  const plain = JSON.stringify;
  const ownMark = 'bigint' + Math.random().toString(36).slice(2);
  const marked = new RegExp('"' + ownMark + '(-?\\\\d+)"', 'g');
  const exact = (value, replacer, indent) => {
    if (Array.isArray(replacer)) return plain(value, replacer, indent);
    const replace = function (key, given) {
      const field = typeof replacer === 'function' ? replacer.call(this, key, given) : given;
      return typeof field === 'bigint' ? ownMark + field : field;
    };
    return plain(value, replace, indent)?.replace(marked, '$1');
  };
  const revive = (_, field) =>
    typeof field === 'string' && field.startsWith(mark) ? BigInt(field.slice(mark.length)) : field;
  const silent = () => {};

  globalThis.$ = mark ? JSON.parse(input, revive) : JSON.parse(input);
  globalThis.console = { log: silent, info: silent, warn: silent, error: silent, debug: silent };
  if (mark) JSON.stringify = exact;

  return {
    result(value) {
      if (value instanceof Promise) throw new TypeError('a script cannot give a promise as its result');
      try {
        return plain(value) ?? 'null';
      } catch {
        return exact(value);
      }
    },
    error(thrown) {
      const line = /script:(\\d+)/.exec(thrown?.stack)?.[1];
      const text = thrown instanceof Error || typeof thrown === 'string' ? String(thrown) : plain(thrown);
      return plain(text + (line ? ' (line ' + line + ')' : ''));
    },
  };
}`;

/** @type {(job: Job) => Outcome} */
export function run({ source, input, bigintMark = '' }) {
  return Scope.withScope((scope) => {
    const context = scope.manage(quickjs.newContext());
    context.runtime.setMaxStackSize(STACK_BYTES);
    const prelude = scope.manage(context.evalCode(PRELUDE, 'prelude', { type: 'global' }).unwrap());
    const texts = [input, bigintMark].map((text) => scope.manage(context.newString(text)));
    const printers = scope.manage(context.callFunction(prelude, context.undefined, texts).unwrap());

    const ended = scope.manage(context.evalCode(source, 'script', { type: 'global' }));
    const printed = ended.error ? ended : scope.manage(context.callMethod(printers, 'result', [ended.value]));
    if (!printed.error) return { output: context.getString(printed.value) };

    const described = scope.manage(context.callMethod(printers, 'error', [printed.error]));
    return { error: described.error ? 'The script threw' : String(JSON.parse(context.getString(described.value))) };
  });
}
