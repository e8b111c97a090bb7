// Counts what a protocol buffer will decode to, without decoding it. An empty entry takes two bytes on the wire.

const [VARINT, FIXED_64, LENGTH_DELIMITED, FIXED_32] = [0, 1, 2, 5];
/** A decoded message has every field of its type, and is copied on its way to an operation. */
const VALUES_PER_MESSAGE = 6;

/**
 * `messageFields` are the numbers of the fields that hold messages. In acor.proto, those of a request hold no
 * further ones. Malformed bytes give some count, and the decoder then refuses them.
 */
export function countProtobufValues(bytes: Uint8Array, messageFields: readonly number[]): number {
  let at = 0;
  const readVarint = (): number => {
    let value = 0;
    for (let scale = 1; at < bytes.length; scale *= 128) {
      const byte = bytes[at++];
      if (scale < 2 ** 32) value += (byte & 127) * scale;
      if (byte < 128) break;
    }
    // The decoder takes the low 32 bits of a tag or a length.
    return value >>> 0;
  };
  const countUntil = (end: number, nested: readonly number[]): number => {
    let count = 0;
    for (; at < end; count++) {
      const tag = readVarint();
      const wireType = tag & 7;
      const isMessage = nested.includes(tag >>> 3);
      if (isMessage || wireType === LENGTH_DELIMITED) {
        const length = readVarint();
        const fieldEnd = Math.min(at + length, end);
        if (isMessage) count += VALUES_PER_MESSAGE + countUntil(fieldEnd, []);
        at = Math.max(at, fieldEnd);
      } else if (wireType === VARINT) readVarint();
      else if (wireType === FIXED_64) at += 8;
      else if (wireType === FIXED_32) at += 4;
    }
    return count;
  };
  return countUntil(bytes.length, messageFields);
}
