/** Reads back JSON that retention's stores wrote. */

export function storedJson<Value>(text: string): Value {
  return JSON.parse(text) as Value;
}
