/** The workflow ids in pasted text, separated by spaces, lines or commas. Undefined when there are none. */

export function idsIn(text: string): string[] | undefined {
  const ids = text.split(/[\s,]+/).filter(Boolean);
  return ids.length > 0 ? ids : undefined;
}
