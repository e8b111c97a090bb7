// Slips in a list's text that have one meaning.

/** As macOS writes file names: an accent, a voicing mark or a Hangul vowel apart from its letter. */
const DECOMPOSED_LETTER =
  /[A-Za-z\u0391-\u03c9\u0410-\u044f][\u0300-\u036f]+|[\u3041-\u30ff][\u3099\u309a]|[\u1100-\u1112][\u1161-\u1175][\u11a8-\u11c2]?/g;
/** Found quickly, and in every text that `mendText` changes. */
export const MAY_NEED_MENDING = /[\u0300-\u036f\u3099\u309a\u00a0\u202f\u200b\u1161-\u1175]/;

/**
 * Undoes what copying and pasting leaves, and nobody can see: no-break spaces, zero-width spaces at the ends of a
 * line, and letters in separate parts. A zero-width space inside a word may be a listed disguise, so it stays.
 */
export function mendText(text: string): string {
  if (!MAY_NEED_MENDING.test(text)) return text;
  return text
    .replace(/[\u00a0\u202f]/g, ' ')
    .replace(/^\u200b|\u200b$/gm, '')
    .replace(DECOMPOSED_LETTER, (letter) => letter.normalize());
}
