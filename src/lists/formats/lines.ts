// The formats that have one record a line: plain lines, hosts files and mappings.
import { trimWhiteSpace } from '../../format/keyword.js';
import { Collector, type Reading } from '../collector.js';
import type { Field } from '../columns.js';
import { doubtKeywords } from '../doubts.js';
import { KEEP_LINES, type Line, type ListFile } from '../list-file.js';
import { quote } from '../problems.js';

/** `C#` and `we are #1` have no comment. */
const TRAILING_COMMENT = /\s#(?:\s|$)/;
const ADDRESS = /^(?:\d{1,3}(?:\.\d{1,3}){3}|[\da-f]*:[\da-f]*:[\da-f:.]*(?:%\w+)?)$/i;
const HOST_NAME = /^[\p{L}\p{N}\p{M}_.-]+$/u;
/** What every hosts file says of its own machine. */
const OWN_NAME = /^(?:localhost[46]?(?:\.localdomain[46]?)?|local|broadcasthost|ip6-[a-z]+)$/i;
const AS_DOMAIN: Field[] = [{ name: 'whole_word', role: 'wholeWord', value: 'domain' }];

export function isComment(text: string): boolean {
  return text.startsWith('#') || text.startsWith('//');
}

/** The file's lines, without comments if it is said to have them. */
export function recordLines(file: ListFile): Iterable<Line> {
  return file.options.comments ? withoutComments(file.lines()) : file.lines();
}

function* withoutComments(lines: Iterable<Line>): Generator<Line> {
  for (const { text, line } of lines) {
    if (!isComment(text)) yield { text: trimWhiteSpace(text.split(TRAILING_COMMENT, 1)[0]), line };
  }
}

export function readLines(file: ListFile): Reading {
  const { entries, wildcards } = file.options;
  if (!entries && !wildcards) {
    doubtKeywords(file, () => recordLines(file));
    // A million lines that are held at once cost more to collect than to compile.
    return { entries: textsOf(recordLines(file)) };
  }
  const collector = new Collector(file);
  for (const { text, line } of recordLines(file)) collector.add(text, line);
  return { entries: collector.finish() };
}

function* textsOf(lines: Iterable<Line>): Generator<string> {
  for (const { text } of lines) yield text;
}

export function readHosts(file: ListFile): Reading {
  const collector = new Collector(file);
  for (const { text, line } of file.lines()) {
    if (isComment(text)) continue;
    const [first, ...rest] = text.split('#', 1)[0].trim().split(/\s+/);
    const names = rest.length === 0 ? [first] : rest.filter((name) => !ADDRESS.test(name));
    if (ADDRESS.test(first) !== rest.length > 0 || !names.every((name) => HOST_NAME.test(name))) {
      throw file.error(line, `${quote(text)} is neither an address with host names nor one host name`);
    }
    for (const name of names) {
      if (!OWN_NAME.test(name)) collector.add(name, line, file.options.entries ? AS_DOMAIN : undefined);
    }
  }
  return { entries: collector.finish() };
}

/** As in FlashText's files, a line with no right side maps to itself. */
export function readMapping(file: ListFile): Reading {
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
  return { entries: collector.finish(), delimiter };
}
