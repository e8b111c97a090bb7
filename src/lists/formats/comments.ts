// Which lines are comments. `# Spam` is one, and `#spam` may be a hashtag or a keyword that was commented out.
import { trimWhiteSpace } from '../../format/keyword.js';
import { KEEP_LINES, type Line, type ListFile } from '../list-file.js';
import { type ListFix, quote } from '../problems.js';

export const SKIP_COMMENTS: ListFix = { action: 'skip comments', options: { comments: true } };
const SURE_COMMENT = /^(?:#+|\/\/+)(?:\s|$)/;
/** `C#` and `we are #1` have no comment. */
const TRAILING_COMMENT = /\s#(?:\s|$)/;

export function isComment(text: string): boolean {
  return text.startsWith('#') || text.startsWith('//');
}

/** Unless the options say otherwise, only what is surely a comment is skipped. */
export function isSkippedComment(file: ListFile, text: string): boolean {
  if (!isComment(text)) return false;
  return file.options.comments ?? (file.hasComments && SURE_COMMENT.test(text));
}

/** The file's lines, without its comments. */
export function recordLines(file: ListFile): Iterable<Line> {
  return (file.options.comments ?? file.hasComments) ? withoutComments(file) : file.lines();
}

function* withoutComments(file: ListFile): Generator<Line> {
  for (const { text, line } of file.lines()) {
    if (!isSkippedComment(file, text))
      yield { text: trimWhiteSpace(text.split(TRAILING_COMMENT, 1)[0]), line };
  }
}

/** `lines` are those that would become keywords. */
export function checkComments(file: ListFile, lines: Iterable<Line>, keep = KEEP_LINES): void {
  if (file.options.comments !== undefined || !(file.text.includes('#') || file.text.includes('//'))) return;
  let [total, marked, sure] = [0, 0, 0];
  let firstMarked: Line | undefined;
  let firstSure: Line | undefined;
  for (const line of lines) {
    total++;
    if (SURE_COMMENT.test(line.text) || /\s#\s/.test(line.text)) {
      firstSure ??= line;
      sure++;
    } else if (isComment(line.text)) {
      firstMarked ??= line;
      marked++;
    }
  }
  const areHashtags = marked * 2 > total;
  const at = firstSure ?? (areHashtags ? undefined : firstMarked);
  if (!at) return;
  const count = areHashtags ? sure : sure + marked;
  const reason = `${quote(at.text)} looks like a comment${count > 1 ? `, one of ${count}` : ''}`;
  const remedy = { fixes: [SKIP_COMMENTS, keep] };
  if (sure === total || (sure > 2 && sure * 3 > total)) throw file.error(at.line, reason, remedy);
  file.warn(at.line, `${reason}, and was read as a keyword`, remedy);
}
