import { isDeepStrictEqual } from 'node:util';
import { beforeAll, expect, test } from 'vitest';
import { stringifyJson } from '../../src/common/json.js';
import { atSuiteEnd, testApp } from '../support/app.js';
import { onEachStore } from '../support/stores.js';
import { DATA_PLACES, TEXT_PLACES } from './text-places.js';

/** Taken everywhere. */
const ODD = ['100% a+b/c?d#e&f=%41', ' padded ', 'e\u0301é 請求 שלום 😀', `it's "x" \\ ;--_`, 'constructor', '007'];
/** May be refused. */
const AWKWARD = ['a\0b', 'a\ud800b', '__proto__', 'a\nb'];

const DATA = [
  ...[...ODD, ...AWKWARD].map((text) => ({ [text]: text, nested: [{ [text]: { text } }] })),
  { most: 9223372036854775807n, least: [-9223372036854775808n], text: '9223372036854775807', small: 1e-7, no: null },
  { id: 9007199254740993n, odd: { isLosslessNumber: true, toJSON: 1, toString: 2, value: 'x' }, text: 'a\0\ud800' },
  { constructor: { prototype: 1 }, hasOwnProperty: 1, toString: 1, valueOf: 1, length: 3, toJSON: 'x' },
];

/** Undefined when the value came back unchanged, or may be refused and was, with the reason. */
async function faultOf(roundTrip, value, mayBeRefused) {
  const sent = stringifyJson(value);
  try {
    const back = await roundTrip(value);
    return isDeepStrictEqual(back, value) ? undefined : `${sent} came back as ${stringifyJson(back)}`;
  } catch (error) {
    const isNamed = /: 400 .*(NUL|surrogate|control char|__proto__|UTF-8|not a valid url)/.test(error.message);
    return isNamed && mayBeRefused ? undefined : `${sent}: ${error.message}`;
  }
}

onEachStore("users' text", (store) => {
  const atEnd = atSuiteEnd();
  let app: Awaited<ReturnType<typeof testApp>>;
  beforeAll(async () => {
    app = await testApp({ store, atEnd });
  });

  test.each(Object.keys(TEXT_PLACES))('comes back unchanged, or is refused by name, as %s', async (place) => {
    const faults = [];
    for (const text of [...ODD, ...AWKWARD]) {
      faults.push(await faultOf((sent) => TEXT_PLACES[place](app, sent), text, AWKWARD.includes(text)));
    }
    expect(faults.filter(Boolean)).toEqual([]);
  });

  test.each(Object.keys(DATA_PLACES))('comes back unchanged, or is refused by name, inside %s', async (place) => {
    const faults = [];
    for (const data of DATA) {
      faults.push(await faultOf((sent) => DATA_PLACES[place](app, sent), data, Object.hasOwn(data, '__proto__')));
    }
    expect(faults.filter(Boolean)).toEqual([]);
  });
});
