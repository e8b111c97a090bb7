// Keywords that are valid, and unlikely to match what their author meant: some are mended, the rest get a warning.
import { areHostNames } from '../formats/host-rules.js';
import type { Line, ListFile } from '../list-file.js';
import { type ListFix, quote } from '../problems.js';

interface Doubt {
  /** A file that has none of these needs no look at its keywords. Default: `pattern`. */
  marks?: RegExp;
  pattern: RegExp;
  reason: string;
  fixes?: ListFix[];
}

/** As macOS writes file names: an accent, a voicing mark or a Hangul vowel apart from its letter. */
const DECOMPOSED_LETTER =
  /[A-Za-z\u0391-\u03c9\u0410-\u044f][\u0300-\u036f]+|[\u3041-\u30ff][\u3099\u309a]|[\u1100-\u1112][\u1161-\u1175][\u11a8-\u11c2]?/g;
/** Found quickly, and in every text that `mendText` changes. */
export const MAY_NEED_MENDING = /[\u0300-\u036f\u3099\u309a\u00a0\u202f\u200b\u1161-\u1175]/;

const WILDCARD: Doubt = {
  marks: /\*/,
  // `f**k` and `a**` are censored spellings, and not likely to be patterns.
  pattern: /^(?:\*[^*]+\*?|[^*]+\*)$/,
  reason: 'matches only with its asterisk',
  fixes: [
    { action: 'read * as a wildcard', options: { wildcards: true } },
    { action: 'keep it', options: { wildcards: false } },
  ],
};
const UNSEEN_SPACE: Doubt = {
  pattern: /[\u00a0\u200b]/,
  reason: 'holds a no-break or zero-width space, and matches only text that has the same',
};
const DECOMPOSED: Doubt = {
  pattern: /[a-z][\u0300-\u030c\u0327]|[\u3041-\u30ff][\u3099\u309a]|[\u1100-\u1112][\u1161-\u1175]/i,
  reason: 'has a letter in separate parts (NFD), and without folds matches only text that has the same',
};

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

/** Each kind gets one warning. */
export function doubtKeywords(
  file: ListFile,
  keywords: () => Iterable<Line>,
  lineOf = (line: number) => line,
  haveBoundaries = false,
): void {
  const { format, wildcards, entries } = file.options;
  if (format === 'lines') return;
  for (const { marks, pattern, reason, fixes } of wildcards === undefined
    ? [WILDCARD, UNSEEN_SPACE, DECOMPOSED]
    : [UNSEEN_SPACE, DECOMPOSED]) {
    if (!(marks ?? pattern).test(file.text)) continue;
    for (const { text, line } of keywords()) {
      if (!pattern.test(text)) continue;
      file.warn(lineOf(line), `${quote(text)} ${reason}`, fixes && { fixes });
      break;
    }
  }
  if (!haveBoundaries && entries !== false && format === undefined && areHostNames(keywords(), 0.8)) {
    file.warn(undefined, 'the keywords look like host names, and would also match inside longer ones', {
      fixes: [{ action: 'match whole hosts', options: { format: 'hosts' } }],
    });
  }
}
