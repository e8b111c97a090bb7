// One pattern a line.
import { Collector, type Reading } from '../entries/collector.js';
import { type Field, isPatternName } from '../entries/columns.js';
import type { Line, ListFile } from '../list-file.js';
import { quote } from '../problems.js';
import { isSkippedComment, SKIP_COMMENTS } from './comments.js';

/** As JavaScript writes a pattern. */
const LITERAL = /^\/(.+)\/([dgimsu]*)$/s;

export async function readPatterns(file: ListFile): Promise<Reading> {
  const lines = file.text
    .split('\n')
    .map((text, index) => ({ text, line: index + 1 }))
    .filter(({ text }) => text.trim() !== '' && !isSkippedComment(file, text.trimStart()));
  if (file.options.header !== false && isHeading(lines)) lines.shift();
  // `/ads/` alone may be meant for a path, so slashes are syntax only where a flag shows it.
  const literals = lines.map(({ text }) => LITERAL.exec(text.trim()));
  const areLiterals = literals.every(Boolean) && literals.some((literal) => literal?.[2]);
  const collector = new Collector(file);
  for (const [i, { text, line }] of lines.entries()) {
    const literal = areLiterals && literals[i];
    if (literal) collector.addPattern(literal[1], line, fieldsOfFlags(literal[2]));
    else collector.addPattern(text, line);
  }
  if (!areLiterals) doubtPatterns(file, lines);
  const marked = file.options.comments === undefined && lines.find(({ text }) => /^#[\p{L}#]/u.test(text));
  if (marked) {
    file.warn(marked.line, `${quote(marked.text)} looks like a comment, and was read as a pattern`, {
      fixes: [SKIP_COMMENTS, { action: 'keep it', options: { comments: false } }],
    });
  }
  return collector.finish();
}

/** Above lines that are all between slashes, a bare `pattern` is not one of them. */
function isHeading([first, ...rest]: Line[]): boolean {
  return (
    rest.length > 0 && isPatternName(first.text.trim()) && rest.every(({ text }) => LITERAL.test(text.trim()))
  );
}

export function doubtPatterns(file: ListFile, patterns: Line[]): void {
  const literals = patterns.map(({ text }) => LITERAL.exec(text.trim()));
  const slashed =
    patterns.find((_, i) => literals[i]?.[2]) ?? (literals.every(Boolean) ? patterns[0] : undefined);
  if (slashed) file.warn(slashed.line, `${quote(slashed.text)} matches only with its slashes`);
  // A pattern is never trimmed, and nobody can see a space at its end.
  const spaced = patterns.find(({ text }) => text !== text.trim());
  if (spaced)
    file.warn(spaced.line, `${quote(spaced.text)} matches only with the white space at its start or end`);
}

function fieldsOfFlags(flags: string): Field[] {
  return [
    { name: 'flags', role: 'flags', value: flags.replace(/[^ms]/g, '') },
    { name: 'flags', role: 'caseSensitive', value: !flags.includes('i') },
  ];
}
