/**
 * Runs inside the context before the script: binds `$`, and answers with the functions that turn the script's result,
 * or what it threw, into text. A 64-bit integer is a BigInt there, and JSON.stringify prints it whole.
 * In the result, as in Conductor, undefined becomes null, and NaN and the infinities become text.
 */
export const PRELUDE = `(input, mark) => {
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
  const keep = (_, field) =>
    field === undefined ? null : typeof field === 'number' && !isFinite(field) ? String(field) : field;
  const silent = () => {};

  globalThis.$ = mark ? JSON.parse(input, revive) : JSON.parse(input);
  globalThis.console = { log: silent, info: silent, warn: silent, error: silent, debug: silent };
  if (mark) JSON.stringify = exact;

  // QuickJS has no locale or zone data, and would silently ignore these arguments.
  const refuseLocale = (prototype, name, first = 0) => {
    const original = prototype[name];
    const value = function (...given) {
      if (given.slice(first).every((each) => each === undefined)) return original.apply(this, given);
      throw new RangeError(name + ' cannot take a locale or options, because scripts have no locale or time zone data. ' +
        'Use toISOString() for UTC, or policy.inputs for a date in the zone of a schedule');
    };
    Object.defineProperty(prototype, name, { value, writable: true, configurable: true });
  };
  for (const name of ['toLocaleString', 'toLocaleDateString', 'toLocaleTimeString']) refuseLocale(Date.prototype, name);
  for (const type of [Number, BigInt, Array]) refuseLocale(type.prototype, 'toLocaleString');
  for (const name of ['toLocaleUpperCase', 'toLocaleLowerCase']) refuseLocale(String.prototype, name);
  refuseLocale(String.prototype, 'localeCompare', 1);

  return {
    result(value) {
      if (value instanceof Promise) throw new TypeError('a script cannot give a promise as its result');
      return exact(value, keep) ?? 'null';
    },
    error(thrown) {
      const line = /script:(\\d+)/.exec(thrown?.stack)?.[1];
      const text = thrown instanceof Error || typeof thrown === 'string' ? String(thrown) : plain(thrown);
      return plain(text + (line ? ' (line ' + line + ')' : ''));
    },
  };
}`;
