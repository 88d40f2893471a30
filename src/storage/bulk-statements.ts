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

export function cell(row: object, column: string): unknown {
  return Reflect.get(row, column) ?? null;
}
