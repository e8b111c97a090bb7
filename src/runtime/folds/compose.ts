// Kana voicing marks and Hangul letters are fused with the letter before them, not dropped or split off: the keyword
// ガ must match ｶﾞ, and the keyword カ must not.
import type { Compose } from './steps.js';

const VOICING_MARK = 0x3099;
// The Unicode Standard, section 3.12. Final consonants count from 1: 0 is none.
const FIRST_SYLLABLE = 0xac00;
const SYLLABLES = 11172;
const FIRST_INITIAL = 0x1100;
const FIRST_VOWEL = 0x1161;
const NO_FINAL = 0x11a7;

// The letters that a keyboard types, in the order of the conjoining ones. They do not say where a syllable ends.
const INITIALS = 'ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ';
const VOWELS = 'ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ';
const FINALS = ' ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ';
/** Two keys, and the vowel or final that they make. */
const COMPOUNDS =
  'ㅗㅏㅘ ㅗㅐㅙ ㅗㅣㅚ ㅜㅓㅝ ㅜㅔㅞ ㅜㅣㅟ ㅡㅣㅢ ㄱㅅㄳ ㄴㅈㄵ ㄴㅎㄶ ㄹㄱㄺ ㄹㅁㄻ ㄹㅂㄼ ㄹㅅㄽ ㄹㅌㄾ ㄹㅍㄿ ㄹㅎㅀ ㅂㅅㅄ';
const TYPED_VOWEL = /[\u314f-\u3163\uffc2-\uffdc]/;

/** The voicing marks of kana, and the conjoining vowels and finals of Hangul. */
export function isCombining(codePoint: number): boolean {
  return /[\u3099\u309a\u1161-\u1175\u11a8-\u11c2]/.test(String.fromCodePoint(codePoint));
}

export function isTypedJamo(codePoint: number): boolean {
  return codePoint >= 0x3131 && codePoint <= 0x3163;
}

/** The index in `letters` of a typed letter, or of a conjoining one counted from `first`. -1 if it is neither. */
function indexIn(letters: string, first: number, unit: number): number {
  if (isTypedJamo(unit)) return letters.indexOf(String.fromCharCode(unit));
  return unit >= first && unit < first + letters.length ? unit - first : -1;
}

function compoundIn(letters: string, index: number, typed: number): number {
  const at = ` ${COMPOUNDS}`.indexOf(` ${letters[index]}${String.fromCharCode(typed)}`);
  return at < 0 ? -1 : letters.indexOf(COMPOUNDS[at + 2]);
}

function composeHangul(base: number, mark: number, next: number): number {
  const initial = indexIn(INITIALS, FIRST_INITIAL, base);
  const syllable = base - FIRST_SYLLABLE;
  if (initial < 0 && (syllable < 0 || syllable >= SYLLABLES)) return 0;
  if (mark === 0) return base;
  const addedVowel = indexIn(VOWELS, FIRST_VOWEL, mark);
  if (initial >= 0)
    return addedVowel < 0 ? 0 : FIRST_SYLLABLE + (initial * VOWELS.length + addedVowel) * FINALS.length;

  const final = syllable % FINALS.length;
  if (addedVowel >= 0) {
    const vowel = ((syllable - final) / FINALS.length) % VOWELS.length;
    const compound = final === 0 ? compoundIn(VOWELS, vowel, mark) : -1;
    return compound < 0 ? 0 : base + (compound - vowel) * FINALS.length;
  }
  // A typed consonant before a vowel begins the next syllable.
  if (isTypedJamo(mark) && TYPED_VOWEL.test(String.fromCharCode(next))) return 0;
  const newFinal = final === 0 ? indexIn(FINALS, NO_FINAL, mark) : compoundIn(FINALS, final, mark);
  return newFinal < 0 ? 0 : base - final + newFinal;
}

/** `voicings` are by kana: its voiced form, and its semi-voiced one. Each that has the second has the first. */
export function composer(
  voicings: readonly ReadonlyMap<number, readonly number[]>[],
  fold: (codePoint: number) => number,
): Compose {
  const voiced = voicings.map(
    (forms) => new Map(Array.from(forms, ([base, [form]]) => [fold(base), fold(form)])),
  );
  return (base, mark, next) =>
    voiced[mark === 0 ? 0 : mark - VOICING_MARK]?.get(base) ?? composeHangul(base, mark, next);
}
