// How a text is read a second time for patterns: with its escapes decoded, and its characters as some folds give them.
import { LETTER } from '../engine/interface.generated.js';
import type { Decoding, Edit } from '../plan/view.js';
import { type FoldStep, letter } from './steps.js';

// What is known of a UTF-16 unit, once it has been met.
const STAYS = 1;
const MAY_CHANGE = 2;
const FIRST_BEYOND_ASCII = 0x80;

export function patternDecoding(steps: readonly FoldStep[]): Decoding {
  const escapes = steps.find((step) => step.escapes)?.escapes;
  const units = new Uint8Array(0x10000);
  const read = (text: string): string => {
    let tokens = Array.from(text, (character) => letter(character.codePointAt(0) as number));
    for (const step of steps) {
      tokens = tokens
        .flatMap((token) => step.spell?.(token) ?? token)
        .filter(({ traits }) => traits & LETTER);
    }
    return String.fromCodePoint(...tokens.map(({ codePoint }) => codePoint));
  };
  const editAt = (text: string, start: number): Edit | undefined => {
    const escaped = escapes?.editAt(text, start);
    if (escaped) return { ...escaped, text: read(escaped.text ?? '') };
    const written = String.fromCodePoint(text.codePointAt(start) as number);
    const decoded = read(written);
    // A high surrogate begins many characters.
    const mayChange = decoded !== written || /[\ud800-\udbff]/.test(written) || escapes?.mayStart(written);
    units[text.charCodeAt(start)] = mayChange ? MAY_CHANGE : STAYS;
    return decoded === written ? undefined : { start, end: start + written.length, text: decoded };
  };
  const ascii = Array.from({ length: FIRST_BEYOND_ASCII }, (_, unit) => unit);
  const staying = ascii.filter((unit) => !editAt(String.fromCharCode(unit), 0) && units[unit] === STAYS);
  const notStayingAscii = new RegExp(
    `[^${staying.map((unit) => `\\x${unit.toString(16).padStart(2, '0')}`).join('')}]`,
    'g',
  );
  return {
    unfinished: escapes?.unfinished ?? /(?!)/,
    nextEdit(text, from) {
      for (let at = from; at < text.length; at++) {
        // A RegExp passes over a run of ASCII several times as fast as this loop.
        if ((text.charCodeAt(at) | text.charCodeAt(at + 1)) < FIRST_BEYOND_ASCII) {
          notStayingAscii.lastIndex = at;
          if (!notStayingAscii.test(text)) break;
          at = notStayingAscii.lastIndex - 1;
        }
        const edit = units[text.charCodeAt(at)] === STAYS ? undefined : editAt(text, at);
        if (edit) return edit;
      }
      return undefined;
    },
  };
}
