/**
 * Arrays and records for requests. zod's own note every fault of every item, which for a large body takes gigabytes;
 * these stop once there are enough faults to show, or too many items. They are the same in the OpenAPI document.
 */

import { z } from 'zod';
import { isJsonObject } from '../common/json.js';

export const MAX_PROBLEMS_SHOWN = 20;

function mostItems({ checks = [] }: z.core.$ZodArrayDef): number {
  const limits = checks.map((check) =>
    check instanceof z.core.$ZodCheckMaxLength ? check._zod.def.maximum : Infinity,
  );
  return Math.min(...limits);
}

const List = z.core.$constructor<z.ZodArray>('List', (list, definition) => {
  z.ZodArray.init(list, definition);
  const parseWhole = list._zod.parse;
  // One item past the limit is kept, so that the limit's own check refuses the list.
  const mostRead = mostItems(definition) + 1;
  list._zod.parse = (payload, context) => {
    if (!Array.isArray(payload.value)) return parseWhole(payload, context);
    const items: unknown[] = [];
    for (const value of payload.value) {
      if (items.length >= mostRead || payload.issues.length >= MAX_PROBLEMS_SHOWN) break;
      const item = definition.element._zod.run({ value, issues: [] }, context);
      if (item instanceof Promise) throw new z.core.$ZodAsyncError();
      payload.issues.push(...z.core.util.prefixIssues(items.length, item.issues));
      items.push(item.value);
    }
    return Object.assign(payload, { value: items });
  };
});

const Dictionary = z.core.$constructor<z.ZodRecord>('Dictionary', (dictionary, definition) => {
  z.ZodRecord.init(dictionary, definition);
  const parseWhole = dictionary._zod.parse;
  dictionary._zod.parse = (payload, context) => {
    const given = payload.value;
    if (!isJsonObject(given)) return parseWhole(payload, context);
    const entries = {};
    for (const key of Object.keys(given)) {
      if (payload.issues.length >= MAX_PROBLEMS_SHOWN) break;
      const entry = parseWhole({ value: { [key]: given[key] }, issues: [] }, context);
      if (entry instanceof Promise) throw new z.core.$ZodAsyncError();
      payload.issues.push(...entry.issues);
      Object.assign(entries, entry.value);
    }
    return Object.assign(payload, { value: entries });
  };
});

export function listOf<Item extends z.ZodType>(element: Item): z.ZodArray<Item> {
  return new List({ type: 'array', element }) as z.ZodArray<Item>;
}

export function dictionaryOf<Value extends z.ZodType>(
  keyType: z.ZodString,
  valueType: Value,
): z.ZodRecord<z.ZodString, Value> {
  return new Dictionary({ type: 'record', keyType, valueType }) as z.ZodRecord<z.ZodString, Value>;
}
