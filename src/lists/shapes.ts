// Tells a list of lines from the files that only look like one. A shape that most lines have is refused, and one
// that a few have gets a warning: either way, the keywords would never match.
import { isKeywordName, keywordNameAmong } from './entries/columns.js';
import { isComment, isSkippedComment, SKIP_COMMENTS } from './formats/comments.js';
import { KEEP_LINES, type Line, type ListFile } from './list-file.js';
import { type ListFix, quote } from './problems.js';

/** Gives the line that shows a shape, or nothing. */
type Detector = (sample: Line[], file: ListFile) => Finding | undefined;

interface Finding {
  at: Line;
  reason: string;
  fixes: ListFix[];
  isCertain: boolean;
}

export const SEPARATORS = [',', ';', '|', '、', '，', '；'];
const SAMPLE_LINES = 1000;
/** More parts than a phrase, a name or an address has. */
const MANY_PARTS = 8;
const MANY_WORDS = 40;
/** In fewer lines, a shape that they all have may be chance. */
const MANY_LINES = 20;
const ANY_SEPARATOR = `[${SEPARATORS.join('')}]`;
const CJK = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/u;
const AS_HOSTS: ListFix = { action: 'read its host names', options: { format: 'hosts' } };
const AS_PATTERNS: ListFix = { action: 'read patterns', options: { format: 'patterns' } };

/** In order: a hosts file may have tabs, and the right side of a mapping may have commas. */
const DETECTORS: Detector[] = [
  byPattern(
    /^(?:\d{1,3}(?:\.\d{1,3}){3}|[\da-f:]{0,39}::[\w:%]{0,60})[ \t]+[\w-]+(?:\.[\w-]|$)/m,
    'a line of a hosts file',
    AS_HOSTS,
  ),
  byPattern(/\S[ \t]*=>[ \t]*\S/m, 'a mapping', {
    action: 'read the right side as data',
    options: { format: 'mapping' },
  }),
  byPattern(/^(?:@@)?\|\|[\w.*-]+[/^]/m, "an ad blocker's rule", AS_HOSTS),
  byPattern(/^(?:(?:address|local|server)=\/|local-(?:zone|data):)/m, "a DNS server's rule", AS_HOSTS),
  byPattern(
    /\\[dswb][+*{]|^\\b\w|\w\\\.[\w(]|\(\^\||\(\?[:i]|\w\.[*+]\??\w|\[\w{2,}\]\{\d|\[\^?(?:a-z|0-9|A-Z)|\(\w+\|\w+[|)]|^\^\w.*\$$/m,
    'a regular expression',
    AS_PATTERNS,
    /[\\([^*+]/,
  ),
  // `/api/users` and `/ads/` are paths, so it takes a usual flag or a mark of a pattern.
  byPattern(
    /^\/(?:(?:[^/\\\n]|\\.)+\/(?:gi?|ig?)m?s?u?|(?=[^/\n]*[^/\n*][+|\\[])[^/\n]+\/)$/m,
    'a regular expression',
    AS_PATTERNS,
    /^[ \t]*\//m,
  ),
  findTabs,
  findTrailingSeparators,
  findTable,
  findWordThenTags,
  findSeparatedValues,
  byShare(/^".*"$/, 'a quoted value', { action: 'drop the quotes', options: { format: 'separated' } }),
  byShare(/^(?:- +\S|---$)/, 'YAML, or a list with bullets', {
    action: 'read the items',
    options: { format: 'yaml' },
  }),
  byShare(/^(?:[-*•]|\d+[.)])\s+\S/, 'an item of a list with bullets or numbers, which must be removed'),
];

/** What a download or an editor gives in place of the list. */
const DOCUMENTS = [
  [/^```/, 'is a Markdown fence, which must be removed'],
  [/^<(?:!doctype|html|\?xml)\b/i, 'starts a web page or XML, not a list'],
  [/^\{\\rtf/, 'starts rich text. Save the list as plain text'],
  [/^version https:\/\/git-lfs\./, 'starts a Git LFS pointer, not the list that it points to'],
] as const;

export function refuseDocument(file: ListFile): void {
  const [first] = file.lines();
  const kind = first && DOCUMENTS.find(([pattern]) => pattern.test(first.text));
  if (kind) throw file.error(first.line, `${quote(first.text)} ${kind[1]}`, { fixes: [KEEP_LINES] });
}

/** `lines` are those that would become keywords. */
export function checkShape(file: ListFile, lines: Iterable<Line>): void {
  const sample: Line[] = [];
  for (const line of lines) if (!isComment(line.text) && sample.push(line) === SAMPLE_LINES) break;
  const findings = sample.length === 0 ? [] : DETECTORS.flatMap((detect) => detect(sample, file) ?? []);
  const finding = findings.find(({ isCertain }) => isCertain) ?? findings[0];
  if (!finding) return;
  const { at, reason, fixes, isCertain } = finding;
  if (isCertain) throw file.error(at.line, reason, { fixes: [...fixes, KEEP_LINES] });
  file.warn(at.line, `${reason}, and was read as one keyword`, { fixes: [...fixes, KEEP_LINES] });
}

/**
 * For a shape that keywords seldom have, so that one line of it anywhere deserves a warning.
 * A file that has none of the `marks` needs no search.
 */
function byPattern(pattern: RegExp, shape: string, fix: ListFix, marks?: RegExp): Detector {
  const fixes = [fix];
  return (sample, file) => {
    if (marks?.test(file.text) === false) return undefined;
    const fitting = sample.filter(({ text }) => pattern.test(text));
    const at = fitting[0] ?? search(file, pattern);
    return at && { ...looksLike(at, shape), fixes, isCertain: fitting.length * 2 >= sample.length };
  };
}

/** For a shape that means nothing unless nearly every line has it. */
function byShare(pattern: RegExp, shape: string, ...fixes: ListFix[]): Detector {
  return (sample) => {
    const fitting = sample.filter(({ text }) => pattern.test(text));
    if (!isNearlyAll(fitting, sample)) return undefined;
    return { ...looksLike(fitting[0], shape), fixes, isCertain: fitting.length > 2 };
  };
}

/** The first line of the whole file that has the pattern, unless that is a comment. */
function search(file: ListFile, pattern: RegExp): Line | undefined {
  const at = file.text.search(pattern);
  if (at < 0) return undefined;
  const end = file.text.indexOf('\n', at);
  const text = file.text.slice(file.text.lastIndexOf('\n', at) + 1, end < 0 ? undefined : end).trim();
  return isComment(text) ? undefined : { text, line: file.lineAt(at) };
}

function looksLike(at: Line, shape: string): Pick<Finding, 'at' | 'reason'> {
  return { at, reason: `${quote(at.text)} looks like ${shape}` };
}

function isNearlyAll(some: Line[], all: Line[]): boolean {
  return some.length >= all.length * 0.8;
}

/** Cells pasted from a spreadsheet. */
function findTabs(sample: Line[], file: ListFile): Finding | undefined {
  if (!file.text.includes('\t')) return undefined;
  for (const at of file.lines()) {
    if (!at.text.includes('\t') || isSkippedComment(file, at.text)) continue;
    const fixes = isComment(at.text) ? [SKIP_COMMENTS] : [chooseColumn(sample, '\t'), separate('\t')];
    return { at, reason: `a tab separates two cells in ${quote(at.text)}`, fixes, isCertain: true };
  }
  return undefined;
}

function findTrailingSeparators(sample: Line[]): Finding | undefined {
  const trailing = new RegExp(`[^\\s]\\s*${ANY_SEPARATOR}$`);
  const fitting = sample.filter(({ text }) => trailing.test(text.slice(-8)));
  // The last line often has none.
  if (fitting.length === 0 || !isNearlyAll(fitting, sample.slice(1))) return undefined;
  const fixes = [separate(fitting[0].text.slice(-1))];
  return { ...looksLike(fitting[0], 'a keyword and a separator'), fixes, isCertain: sample.length > 2 };
}

/** Rows of equal width. Prose puts a space after a comma, so `Smith, John` may be one keyword. */
function findTable(sample: Line[]): Finding | undefined {
  for (const separator of SEPARATORS) {
    const widthOf = ({ text }: Line) => partsOf(text, separator).length;
    const rows = sample.slice(
      Math.max(
        0,
        sample.findIndex((line) => widthOf(line) > 1),
      ),
    );
    const width = widthOf(rows[0]);
    const fitting = rows.filter((line) => widthOf(line) === width);
    const hasHeading = partsOf(rows[0].text, separator).some(isKeywordName);
    if (width < 2 || fitting.length < 2 || !isNearlyAll(fitting, hasHeading ? rows : sample)) continue;
    const isCertain = hasHeading || width >= MANY_PARTS || isNearlyAll(tight(fitting, separator), fitting);
    const fixes = [chooseColumn(rows, separator), separate(separator)];
    return { ...looksLike(rows[0], 'a row of a table'), fixes, isCertain };
  }
  return undefined;
}

/** A word, a space, and then a count or tags, as in frequency lists and the dictionaries of word segmenters. */
function findWordThenTags(sample: Line[]): Finding | undefined {
  const spaced = sample.filter(({ text }) => /^[^\s,]+\s+\S/.test(text));
  if (spaced.length < 2 || !isNearlyAll(spaced, sample)) return undefined;
  const counted = spaced.filter(({ text }) => /^\S+\s+\d[\d.]*(?:\s+[a-z]{1,4})?$/.test(text));
  const tagged = spaced.filter(({ text }) => /^\S+\s+[^\s,]+(?:,[^\s,]+)+$/.test(text));
  const areCounts = isNearlyAll(counted, spaced);
  const areTags = tagged.length * 2 >= spaced.length;
  const isUnspacedScript = isNearlyAll(
    spaced.filter(({ text }) => CJK.test(text[0])),
    spaced,
  );
  // `ISO 9001` and `ISO 14001` share their first word, and the lines of a frequency list do not.
  const differ = new Set(spaced.map(({ text }) => text.split(/\s/, 1)[0])).size >= spaced.length * 0.8;
  if (!areTags && !((areCounts || isUnspacedScript) && differ)) return undefined;
  return {
    ...looksLike(spaced[0], 'a word and its tags'),
    fixes: [
      { action: 'read the first word of each line', options: { delimiter: ' ', column: 1, header: false } },
    ],
    isCertain: areTags || (areCounts && (isUnspacedScript || spaced.length >= MANY_LINES)),
  };
}

/** Several keywords to a line. */
function findSeparatedValues(sample: Line[], file: ListFile): Finding | undefined {
  const shape = 'several keywords';
  const [{ separator, split }] = SEPARATORS.map((separator) => {
    const split = sample.filter(({ text }) => partsOf(text, separator).length > 1);
    return {
      separator,
      split,
      count: split.reduce((sum, { text }) => sum + text.split(separator).length, 0),
    };
  }).sort((a, b) => b.count - a.count);
  const fixes = [separate(separator)];
  if (split.length * 2 >= sample.length) {
    const parts = split.reduce((sum, { text }) => sum + partsOf(text, separator).length, 0) / split.length;
    const isTight = isNearlyAll(tight(split, separator), split);
    const isCertain =
      parts >= MANY_PARTS || (sample.length === 1 ? parts > 2 || isTight : parts > 2 && isTight);
    return { ...looksLike(split[0], shape), fixes, isCertain };
  }
  const words = sample.length === 1 ? sample[0].text.split(/\s+/) : [];
  const isUnspacedScript = words.length > 2 && words.every((word) => CJK.test(word));
  if (isUnspacedScript || words.length >= MANY_PARTS) {
    const isCertain = isUnspacedScript || words.length >= MANY_WORDS;
    return { ...looksLike(sample[0], shape), fixes: [separate(' ')], isCertain };
  }
  const others = `[^\\n${SEPARATORS.join('')}]`;
  const at = search(file, new RegExp(`(${ANY_SEPARATOR})(?:${others}+\\1){${MANY_PARTS - 2}}`));
  const found = at && SEPARATORS.find((each) => at.text.split(each).length >= MANY_PARTS);
  return at && found ? { ...looksLike(at, shape), fixes: [separate(found)], isCertain: false } : undefined;
}

/** A line's cells, roughly. What is quoted, and the commas of `1,000`, separate nothing. */
function partsOf(text: string, separator: string): string[] {
  if (!text.includes(separator) || /^\D*\d{1,3}(?:,\d{3})+\D*$/.test(text)) return [text];
  return text.replace(/"([^"]*)"/g, (_, inner) => inner.replaceAll(separator, ' ')).split(separator);
}

function tight(lines: Line[], separator: string): Line[] {
  // Chinese prose has no space after its comma either.
  if (separator === '，') return [];
  return lines.filter(({ text }) => text.split(separator).some((part, i) => i > 0 && !part.startsWith(' ')));
}

function chooseColumn(rows: Line[], separator: string): ListFix {
  const heading = rows.find(({ text }) => text.includes(separator))?.text ?? '';
  const column = keywordNameAmong(partsOf(heading, separator).map((part) => part.trim())) ?? 1;
  const options = separator > '\x7f' ? { delimiter: separator, column } : { column };
  return { action: `read ${column === 1 ? 'the first' : 'one'} column`, options };
}

function separate(delimiter: string): ListFix {
  const options = delimiter === ',' ? {} : { delimiter };
  return { action: 'read every value', options: { format: 'separated', ...options } };
}
