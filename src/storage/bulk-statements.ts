/** The parts of a many-row statement that both dialects spell alike. Names come from the code, never from users. */

export const quoted = (identifier: string): string => `"${identifier}"`;

export function conflictClause(
  columns: readonly string[],
  onConflict: 'ignore' | { updateOn: readonly string[] } | undefined,
): string {
  if (onConflict === undefined) return '';
  if (onConflict === 'ignore') return 'ON CONFLICT DO NOTHING';
  const others = columns.filter((column) => !onConflict.updateOn.includes(column)).map(quoted);
  const assignments = others.map((column) => `${column} = excluded.${column}`);
  return `ON CONFLICT (${onConflict.updateOn.map(quoted)}) DO UPDATE SET ${assignments}`;
}

/** The SET, FROM and WHERE of an UPDATE. `given` is SQL for a table named `given`, with the keys and the new values. */
export function updateClauses(
  table: string,
  keys: readonly string[],
  changed: readonly string[],
  given: string,
): string {
  const matches = keys.map(quoted).map((key) => `${table}.${key} = given.${key}`);
  const assignments = changed.map(quoted).map((column) => `${column} = given.${column}`);
  return `SET ${assignments} FROM ${given} WHERE ${matches.join(' AND ')}`;
}

/** The columns whose values differ between rows. If none does, the last column: a statement needs one to get every row. */
export function varyingColumns(rows: readonly object[], columns: readonly string[]): string[] {
  const varying = columns.filter((column) => {
    const first = cell(rows[0] ?? {}, column);
    return rows.some((row) => cell(row, column) !== first);
  });
  return varying.length > 0 ? varying : columns.slice(-1);
}

export function cell(row: object, column: string): unknown {
  return Reflect.get(row, column) ?? null;
}
