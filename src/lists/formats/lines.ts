// The formats that have one keyword a line: plain lines, and mappings.
import { trimWhiteSpace } from '../../format/keyword.js';
import { Collector, type Reading } from '../entries/collector.js';
import { doubtKeywords } from '../entries/doubts.js';
import { firstOf, KEEP_LINES, type Line, type ListFile } from '../list-file.js';
import { quote } from '../problems.js';
import { checkShape } from '../shapes.js';
import { AS_HEADING, AS_KEYWORD, findHeading, HEADING_REACH, warnOfTitles } from '../tables/headings.js';
import { checkComments, recordLines } from './comments.js';

const SAMPLE_LINES = 1000;
/** `Blocked words`, `Our list (May)` */
const LIKE_A_TITLE = /^\p{Lu}.*\b(?:(?:key)?words|terms|phrases|(?:block|black|deny)?list)\b/u;

export async function readLines(file: ListFile): Promise<Reading> {
  const { format, wildcards } = file.options;
  const headingLine = format === undefined ? findHeadingLine(file) : 0;
  function* lines(): Generator<Line> {
    for (const at of recordLines(file)) if (at.line > headingLine) yield at;
  }
  if (format === undefined) {
    checkShape(file, lines());
    checkComments(file, lines());
  }
  if (!wildcards) {
    doubtKeywords(file, lines);
    // A million lines that are held at once cost more to collect than to compile.
    return { entries: textsOf(headingLine === 0 ? recordLines(file) : lines()) };
  }
  const collector = new Collector(file);
  for (const { text, line } of lines()) collector.add(text, line);
  return collector.finish();
}

/** The last line above the keywords of a column that was pasted with its heading, or 0. */
function findHeadingLine(file: ListFile): number {
  const { header } = file.options;
  const rows = firstOf(recordLines(file), HEADING_REACH + 1).map(({ text, line }) => ({
    cells: [text],
    line,
  }));
  if (header === false || rows.length === 0 || (rows.length === 1 && !header)) return 0;
  const heading = findHeading(file, rows);
  if (header) return (heading ?? rows[0]).line;
  if (heading) {
    warnOfTitles(file, rows, heading);
    // "word" can be a keyword.
    if (heading === rows[0] && /^\p{Ll}/u.test(heading.cells[0]))
      file.warn(heading.line, `left out ${quote(heading.cells[0])} as a heading`, {
        fixes: [AS_HEADING, AS_KEYWORD],
      });
    return heading.line;
  }
  const [{ cells, line }] = rows;
  if (LIKE_A_TITLE.test(cells[0].slice(0, 100)))
    file.warn(line, `${quote(cells[0])} looks like a title, and was read as a keyword`, {
      fixes: [AS_HEADING, AS_KEYWORD],
    });
  return 0;
}

function* textsOf(lines: Iterable<Line>): Generator<string> {
  for (const { text } of lines) yield text;
}

export function isMapping(file: ListFile): boolean {
  const sample = firstOf(recordLines(file), SAMPLE_LINES);
  const mapped = sample.filter(({ text }) => /[\p{L}\p{N}+#] ?=> ?[\p{L}\p{N}]/u.test(text));
  return mapped.length > 1 && mapped.length >= sample.length * 0.8;
}

/** As in FlashText's files, a line with no right side maps to itself. */
export async function readMapping(file: ListFile): Promise<Reading> {
  const { delimiter = '=>', entries } = file.options;
  if (!file.text.includes(delimiter) && file.text.trim() !== '') {
    throw file.error(undefined, `no line has ${quote(delimiter)}`, {
      option: 'delimiter',
      fixes: [KEEP_LINES],
    });
  }
  const collector = new Collector(file);
  let hasDoubted = false;
  for (const { text, line } of recordLines(file)) {
    const at = text.indexOf(delimiter);
    const keyword = at < 0 ? text : trimWhiteSpace(text.slice(0, at));
    if (!hasDoubted && keyword.includes(',')) {
      hasDoubted = true;
      file.warn(line, `${quote(keyword)} was read as one keyword. If it is several, give each a line`);
    }
    const value = at < 0 ? text : trimWhiteSpace(text.slice(at + delimiter.length));
    collector.add(keyword, line, entries === false ? undefined : [{ name: 'data', role: 'data', value }]);
  }
  return { ...(await collector.finish(entries === false ? [] : ['data'])), delimiter };
}
