/**
 * An array in the binary form that PostgreSQL's `array_recv` reads. In the text form every quote of a JSON value is
 * escaped here and unescaped there, which takes Node 5 times as long for small rows, and over 20 times for megabytes.
 */

/** The object ids of the element types that this can write. They are the same in every PostgreSQL. */
const [INT8, INT2, INT4, TEXT, VARCHAR] = [20, 21, 23, 25, 1043];
const INTEGER_SIZES = new Map([
  [INT2, 2],
  [INT4, 4],
  [INT8, 8],
]);
const HEADER_SIZE = 20;
const NULL_LENGTH = -1;

/** Values of any other type, or that do not suit theirs, are left as they are, for PostgreSQL to judge as text. */
export function arrayParameter(values: readonly unknown[], elementType: number): Buffer | readonly unknown[] {
  const size = INTEGER_SIZES.get(elementType);
  if (size && values.every((value) => value === null || fits(value, size))) {
    return write(values, elementType, values.length * size, (buffer, value, at) =>
      writeInteger(buffer, Number(value), at, size),
    );
  }
  if (
    (elementType === TEXT || elementType === VARCHAR) &&
    values.every((value) => value === null || typeof value === 'string')
  ) {
    const bytes = values.reduce((sum: number, value) => sum + (value === null ? 0 : Buffer.byteLength(value)), 0);
    return write(values, elementType, bytes, (buffer, value, at) => buffer.write(String(value), at));
  }
  return values;
}

function fits(value: unknown, size: number): boolean {
  return Number.isSafeInteger(value) && Math.abs(Number(value)) < 2 ** (8 * size - 1);
}

function writeInteger(buffer: Buffer, value: number, at: number, size: number): number {
  if (size < 8) return buffer.writeIntBE(value, at, size) - at;
  const high = Math.floor(value / 2 ** 32);
  return buffer.writeUInt32BE(value - high * 2 ** 32, buffer.writeInt32BE(high, at)) - at;
}

/** `writeValue` returns the number of bytes that it wrote. */
function write(
  values: readonly unknown[],
  elementType: number,
  valueBytes: number,
  writeValue: (buffer: Buffer, value: unknown, at: number) => number,
): Buffer {
  const buffer = Buffer.allocUnsafe(HEADER_SIZE + 4 * values.length + valueBytes);
  const [dimensions, hasNulls, lowerBound] = [1, Number(values.includes(null)), 1];
  let at = 0;
  for (const field of [dimensions, hasNulls, elementType, values.length, lowerBound])
    at = buffer.writeInt32BE(field, at);
  for (const value of values) {
    const length = value === null ? NULL_LENGTH : writeValue(buffer, value, at + 4);
    at = buffer.writeInt32BE(length, at) + Math.max(length, 0);
  }
  return buffer.subarray(0, at);
}
