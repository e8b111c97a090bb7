// Kana voicing marks and Hangul jamo are fused with the letter before them, not dropped or split off: the
// keyword ガ must match ｶﾞ, and the keyword カ must not.
import { COMPOSES, FIRST_KANA, KANA_COUNT, table, tableHas, VOICED_FORMS } from './table';

/** A mark fuses with a letter that starts at most this many units before it. */
export const MAX_FUSING_DISTANCE: u32 = 64;

const VOICING_MARK: u32 = 0x3099;
// The Unicode Standard, section 3.12. Final consonants count from 1: 0 is none.
const FIRST_SYLLABLE: u32 = 0xac00;
const SYLLABLES: u32 = 11172;
const FIRST_INITIAL: u32 = 0x1100;
const INITIALS: u32 = 19;
const FIRST_VOWEL: u32 = 0x1161;
const VOWELS: u32 = 21;
const NO_FINAL: u32 = 0x11a7;
const FINALS: u32 = 28;

/** The two as one unit, or 0. `mark` is a unit that COMBINES. */
export function compose(base: u32, mark: u32): u32 {
  if (mark >= VOICING_MARK) {
    const kana = base - FIRST_KANA;
    return kana < KANA_COUNT
      ? load<u16>(table + (kana << 2) + ((mark - VOICING_MARK) << 1), VOICED_FORMS)
      : 0;
  }
  if (mark > NO_FINAL) {
    const syllable = base - FIRST_SYLLABLE;
    return syllable < SYLLABLES && syllable % FINALS === 0 ? base + mark - NO_FINAL : 0;
  }
  const initial = base - FIRST_INITIAL;
  return initial < INITIALS ? FIRST_SYLLABLE + (initial * VOWELS + mark - FIRST_VOWEL) * FINALS : 0;
}

/** Whether some unit that follows can fuse with this one. Every kana with a semi-voiced form has a voiced one. */
export function isBase(unit: u32): bool {
  return (
    tableHas(COMPOSES) &&
    (compose(unit, VOICING_MARK) | compose(unit, FIRST_VOWEL) | compose(unit, NO_FINAL + 1)) !== 0
  );
}
