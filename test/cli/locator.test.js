import { isUtf8 } from 'node:buffer';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Locator } from '../../dist/cli/scan/locator.js';

const piece = fc.oneof(
  fc
    .constantFrom('a', '\n', '\n\n\n\n', 'x'.repeat(300), '\x0b', 'é', 'Ŋ', '한', '😀')
    .map((text) => [...Buffer.from(text)]),
  fc.constantFrom([0x8a], [0xff], [0xe1, 0x80], [0xc0, 0xaf], [0xed, 0xa0, 0x80], [0xf4, 0x90, 0x80, 0x80]),
);

/** The place of every character, found one at a time. */
function placesOf(bytes) {
  const places = [];
  for (let offset = 0, line = 1, column = 1; offset < bytes.length; ) {
    places.push({ offset, line, column });
    [line, column] = bytes[offset] === 0x0a ? [line + 1, 1] : [line, column + 1];
    offset += [1, 2, 3, 4].find((length) => isUtf8(bytes.subarray(offset, offset + length))) ?? 1;
  }
  return places;
}

it('gives the line and column of any offset, in any order, as the window moves', () => {
  const step = fc.record({ pick: fc.nat(), forget: fc.boolean() });
  fc.assert(
    fc.property(
      fc.array(piece, { minLength: 1, maxLength: 40, size: 'max' }),
      fc.array(step),
      (pieces, steps) => {
        const bytes = Buffer.from(pieces.flat());
        const locator = new Locator();
        let places = placesOf(bytes);
        let appended = 0;
        for (const { pick, forget } of steps) {
          const { offset, line, column } = places[pick % places.length];
          locator.append(bytes.subarray(appended, Math.max(appended, offset)));
          appended = Math.max(appended, offset);
          locator.seek(offset);
          expect(locator.place).toMatchObject({ line, column });
          if (!forget) continue;
          locator.forgetBefore(offset);
          places = places.filter((place) => place.offset >= offset);
          expect(locator.bytes.length).toBe(appended - offset);
        }
      },
    ),
    { seed: 1, numRuns: 500 },
  );
});
