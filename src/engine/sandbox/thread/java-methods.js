/**
 * In Conductor `$` holds Java's maps and lists, and scripts written for it call `$.rows.size()` or `$.get('a')`.
 * Here `$` is plain JSON, so the methods that a script is seen to call are lent to the objects and arrays in it.
 */

/** @type {Record<string, { map?: string, list?: string }>} */
const METHODS = {
  get: {
    map: '(key) { return Object.hasOwn(this, key) ? this[key] : null; }',
    list: '(index) { return this[index]; }',
  },
  getOrDefault: { map: '(key, other) { return Object.hasOwn(this, key) ? this[key] : other; }' },
  size: { map: '() { return Object.keys(this).length; }', list: '() { return this.length; }' },
  isEmpty: { map: '() { return Object.keys(this).length === 0; }', list: '() { return this.length === 0; }' },
  containsKey: { map: '(key) { return Object.hasOwn(this, key); }' },
  keySet: { map: '() { return lend(Object.keys(this)); }' },
  put: { map: '(key, value) { this[key] = value; }' },
  contains: { list: '(item) { return this.includes(item); }' },
  add: { list: '(item) { this.push(item); return true; }' },
};

/** A program to run once `$` is bound; empty when the script needs none. @type {(source: string) => string} */
export function javaMethodsFor(source) {
  const called = Object.entries(METHODS).filter(([name]) => source.includes(`.${name}(`));
  if (called.length === 0) return '';
  /** @type {(kind: 'map' | 'list') => string} */
  const methods = (kind) => called.map(([name, bodies]) => (bodies[kind] ? name + bodies[kind] : '')).join('\n');
  return `{
    class JavaMap { ${methods('map')} }
    class JavaList extends Array { ${methods('list')} }
    const lend = (value) => {
      if (typeof value !== 'object' || value === null) return value;
      Object.values(value).forEach(lend);
      return Object.setPrototypeOf(value, (Array.isArray(value) ? JavaList : JavaMap).prototype);
    };
    void lend($);
  }`;
}
