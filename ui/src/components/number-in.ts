/** A number field holds text while it is empty or half typed. Empty means unset. */

export function numberIn(value: number | string): number | undefined {
  return value === '' ? undefined : Number(value);
}
