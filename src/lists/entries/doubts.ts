// Keywords that are valid, and unlikely to match what their author meant.
import { areHostNames } from '../formats/host-rules.js';
import { KEEP_LINES, type Line, type ListFile } from '../list-file.js';
import { type ListFix, quote } from '../problems.js';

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
const UNSEEN_SPACE: Doubt = {
  pattern: /[\u00a0\u200b]/,
  reason: 'holds a no-break or zero-width space, and matches only text that has the same',
};
const DECOMPOSED: Doubt = {
  pattern: /[a-z][\u0300-\u030c\u0327]|[\u3041-\u30ff][\u3099\u309a]|[\u1100-\u1112][\u1161-\u1175]/i,
  reason: 'has a letter in separate parts (NFD), and without folds matches only text that has the same',
};

/** Counts what a list of hosts has beside whole hosts, and refuses a list that has nothing else. */
export function reportOtherRules(
  file: ListFile,
  others: Line[],
  hasHosts: boolean,
  lineOf = (line: number) => line,
): void {
  if (others.length === 0) return;
  const [{ text, line }] = others;
  const what = `${others.length > 1 ? `${others.length} rules that are` : '1 rule that is'} not about a whole host`;
  const example = `${others.length > 1 ? ', such as' : ':'} ${quote(text)}`;
  if (!hasHosts && !file.isTruncated)
    throw file.error(lineOf(line), `the list blocks no host, and has ${what}${example}`, {
      fixes: [KEEP_LINES],
    });
  file.warn(lineOf(line), `left out ${what}${example}`);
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
