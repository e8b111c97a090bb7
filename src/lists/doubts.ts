// Keywords that are valid, and unlikely to match what their author meant. Each kind gets one warning.
import type { Line, ListFile } from './list-file.js';
import { type ListFix, quote } from './problems.js';

interface Doubt {
  /** A file that has none of these needs no look at its keywords. Default: `pattern`. */
  marks?: RegExp;
  pattern: RegExp;
  reason: string;
  fixes?: ListFix[];
}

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
/** What copying from a web page leaves. */
const UNSEEN_SPACE: Doubt = {
  pattern: /[\u00a0\u200b]/,
  reason: 'holds a no-break or zero-width space, and matches only text that has the same',
};
/** As macOS writes file names: an accent, a voicing mark or a Hangul vowel apart from its letter. */
const DECOMPOSED: Doubt = {
  pattern: /[a-z][\u0300-\u030c\u0327]|[\u3041-\u30ff][\u3099\u309a]|[\u1100-\u1112][\u1161-\u1175]/i,
  reason: 'has a letter in separate parts (NFD), and without folds matches only text that has the same',
};

/** `keywords` is called only for a file that may have a doubtful one. */
export function doubtKeywords(
  file: ListFile,
  keywords: () => Iterable<Line>,
  lineOf = (line: number) => line,
): void {
  const { format, wildcards } = file.options;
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
}
