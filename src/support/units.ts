const ARGUMENTS_AT_ONCE = 4096;
const SHORT_STRING = 32;

/** An argument list for each short length: reusing one is several times faster than passing a typed array. */
const shortLists: number[][] = [];

/** The string of `length` units from `start`. Unlike a TextDecoder, this keeps a leading U+FEFF. */
export function unitsToString(units: Uint16Array, start: number, length: number): string {
  if (length <= SHORT_STRING) {
    shortLists[length] ??= Array.from({ length }, () => 0);
    const list = shortLists[length];
    for (let i = 0; i < length; i++) list[i] = units[start + i];
    return String.fromCharCode(...list);
  }
  let text = '';
  for (let at = start, end = start + length; at < end; at += ARGUMENTS_AT_ONCE) {
    text += Reflect.apply(
      String.fromCharCode,
      null,
      units.subarray(at, Math.min(at + ARGUMENTS_AT_ONCE, end)),
    );
  }
  return text;
}
