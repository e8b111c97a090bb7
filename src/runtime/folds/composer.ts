// Kana voicing marks and Hangul jamo are fused with the letter before them, not dropped or split off: the
// keyword ガ must match ｶﾞ, and the keyword カ must not.
import type { Composer } from './letters.js';
import { SEMI_VOICED_KANA, VOICED_KANA } from './tables.generated.js';
import { decodeMap } from './tables.js';

const VOICING_MARK = 0x3099;
const SEMI_VOICING_MARK = 0x309a;

/** The Unicode Standard, section 3.12. Final consonants count from 1: 0 is none. */
const FIRST_SYLLABLE = 0xac00;
const SYLLABLES = 11172;
const FIRST_INITIAL = 0x1100;
const INITIALS = 19;
const FIRST_VOWEL = 0x1161;
const VOWELS = 21;
const NO_FINAL = 0x11a7;
const FINALS = 28;

const isInitial = (unit: number): boolean => (unit - FIRST_INITIAL) >>> 0 < INITIALS;
const isVowel = (unit: number): boolean => (unit - FIRST_VOWEL) >>> 0 < VOWELS;
const isFinal = (unit: number): boolean => unit > NO_FINAL && unit < NO_FINAL + FINALS;
const lacksFinal = (unit: number): boolean =>
  (unit - FIRST_SYLLABLE) >>> 0 < SYLLABLES && (unit - FIRST_SYLLABLE) % FINALS === 0;

export function combines(codePoint: number): boolean {
  return (
    codePoint === VOICING_MARK || codePoint === SEMI_VOICING_MARK || isVowel(codePoint) || isFinal(codePoint)
  );
}

export function createComposer(): Composer {
  const voiced = decodeMap(VOICED_KANA);
  const semiVoiced = decodeMap(SEMI_VOICED_KANA);
  return {
    // Every kana that has a semi-voiced form has a voiced one.
    isBase: (unit) => isInitial(unit) || lacksFinal(unit) || voiced.has(unit),
    compose(base, unit) {
      if (isVowel(unit)) {
        const syllable = (base - FIRST_INITIAL) * VOWELS + unit - FIRST_VOWEL;
        return isInitial(base) ? FIRST_SYLLABLE + syllable * FINALS : 0;
      }
      if (isFinal(unit)) return lacksFinal(base) ? base + unit - NO_FINAL : 0;
      return (unit === VOICING_MARK ? voiced : semiVoiced).get(base)?.[0] ?? 0;
    },
  };
}
