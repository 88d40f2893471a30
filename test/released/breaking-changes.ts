/**
 * Finds what a new interface breaks of an old one. Both are JSON Schemas, which may also describe a function by its
 * `parameters` and `returns`, and a class by `class`. A value is `given` by the user, `received` by the user, or, for a
 * named type, `either`.
 */

const UPPER_BOUNDS = ['maximum', 'exclusiveMaximum', 'maxLength', 'maxItems', 'maxProperties'];
const LOWER_BOUNDS = ['minimum', 'exclusiveMinimum', 'minLength', 'minItems', 'minProperties'];
const OPPOSITE = { given: 'received', received: 'given', either: 'either' };
const ANYTHING = {};

const follow = (root, ref) =>
  ref
    .split('/')
    .slice(1)
    .reduce((node, key) => node[key], root);

const intersection = (these, those) =>
  these.flatMap((one) =>
    those.map((other) => ({
      ...one,
      ...other,
      properties: { ...one.properties, ...other.properties },
      required: [...(one.required ?? []), ...(other.required ?? [])],
    })),
  );

/** One schema for each type or constant that `schema` allows. */
function variantsOf(root, schema) {
  const { $ref, anyOf = schema.oneOf, allOf, oneOf, enum: values, nullable, ...rest } = schema;
  if (nullable) return [...variantsOf(root, { ...schema, nullable: false }), { type: 'null' }];
  if ($ref) return variantsOf(root, follow(root, $ref));
  if (allOf) return allOf.map((part) => variantsOf(root, part)).reduce(intersection);
  if (anyOf) return anyOf.flatMap((variant) => variantsOf(root, variant));
  if (values) return values.map((value) => ({ ...rest, const: value }));
  return Array.isArray(schema.type) ? schema.type.map((type) => ({ ...rest, type })) : [schema];
}

const nameOf = (variant) =>
  'const' in variant ? JSON.stringify(variant.const) : (variant.class ?? variant.type ?? 'any value');
const hasTypeOf = (wide, narrow) =>
  wide.type === undefined ||
  (wide.class === narrow.class && (wide.type === narrow.type || (wide.type === 'number' && narrow.type === 'integer')));
const covers = (wide, narrow) => hasTypeOf(wide, narrow) && (!('const' in wide) || wide.const === narrow.const);

function* tightenings(old, now) {
  for (const key of UPPER_BOUNDS) if (now[key] < (old[key] ?? Infinity)) yield `${key} is now ${now[key]}`;
  for (const key of LOWER_BOUNDS) if (now[key] > (old[key] ?? -Infinity)) yield `${key} is now ${now[key]}`;
  for (const key of ['pattern', 'format']) if (now[key] && now[key] !== old[key]) yield `has a new ${key}`;
  if (now.additionalProperties === false && old.additionalProperties !== false) yield 'now refuses unknown fields';
}

class Comparison {
  private compared = new Map();

  constructor(
    readonly oldRoot,
    readonly newRoot,
  ) {}

  /** A pair is compared once, which also ends the descent into a recursive schema. */
  schemas(old, now, flow) {
    const key = JSON.stringify([old, now, flow]);
    if (!this.compared.has(key)) {
      this.compared.set(key, []);
      this.compared.set(key, [...this.variants(old, now, flow)]);
    }
    return this.compared.get(key);
  }

  private *variants(old, now, flow) {
    const [before, after] = [variantsOf(this.oldRoot, old), variantsOf(this.newRoot, now)];
    for (const variant of before) {
      const heirs = after.filter((heir) => covers(heir, variant));
      const faults = heirs.map((heir) => (heir.type === undefined ? [] : [...this.parts(variant, heir, flow)]));
      yield* faults.sort((a, b) => a.length - b.length)[0] ?? [`: lost ${nameOf(variant)}`];
    }
    if (flow !== 'received') return;
    for (const variant of after) {
      if (!before.some((known) => hasTypeOf(known, variant))) yield `: may now be ${nameOf(variant)}`;
    }
  }

  private *parts(old, now, flow) {
    if (flow === 'given') for (const fault of tightenings(old, now)) yield `: ${fault}`;
    yield* this.fields(old, now, flow);
    for (const [key, step] of Object.entries({ items: '[]', additionalProperties: '.*', returns: '()' })) {
      const [before, after] = [old[key], now[key]].map((part) => (typeof part === 'object' ? part : undefined));
      if (before || (after && flow === 'given' && old[key] !== false)) {
        yield* this.within(step, before ?? ANYTHING, after ?? ANYTHING, flow);
      }
    }
    if (old.parameters) yield* this.within('', old.parameters, now.parameters ?? ANYTHING, OPPOSITE[flow]);
  }

  private *fields(old, now, flow) {
    const [wasRequired, isRequired] = [old.required ?? [], now.required ?? []];
    for (const [name, field] of Object.entries(old.properties ?? {})) {
      const heir = now.properties?.[name];
      if (!heir) yield ` > ${name}: removed`;
      else yield* this.within(` > ${name}`, field, heir, flow);
      if (heir && flow === 'received' && wasRequired.includes(name) && !isRequired.includes(name)) {
        yield ` > ${name}: may now be absent`;
      }
    }
    if (flow !== 'given') return;
    for (const name of isRequired) if (!wasRequired.includes(name)) yield ` > ${name}: now required`;
  }

  private within(step, old, now, flow) {
    return this.schemas(old, now, flow).map((fault) => step + fault);
  }
}

/** An interface is `{given, received, either}`, each an optional map of names to schemas, and what those refer to. */
export function breakingChanges(old, now) {
  const comparison = new Comparison(old, now);
  const whole = (properties = {}) => ({ type: 'object', properties });
  return Object.keys(OPPOSITE)
    .flatMap((flow) => comparison.schemas(whole(old[flow]), whole(now[flow]), flow))
    .map((fault) => fault.slice(' > '.length));
}
