// Masking and replacing, of a whole text and of a stream.
import { AcorError } from '../../support/errors.js';
import { requireLimit } from '../../support/options.js';
import { codePointLength, utf8Length } from '../../support/text-length.js';
import { MATCH_FIELDS, type SearchIndex } from '../search-index.js';
import type {
  Replacement,
  RewriteOptions,
  RewriteResult,
  RewriteStreamOptions,
  SearchText,
  SourceMatch,
} from '../types.js';
import { ChunkJoiner } from './chunk-joiner.js';
import { scanWithinLimits } from './limited-scan.js';
import { sourceMatch } from './results.js';
import { readRewriteRules } from './rules.js';
import { Search } from './search.js';

export type Rewriter = (match: SourceMatch) => string;

const ONE_CHARACTER = /^\P{Surrogate}$/u;

export function maskWith(mask: string): Rewriter {
  if (typeof mask !== 'string') throw new TypeError('mask must be a string');
  if (!ONE_CHARACTER.test(mask)) throw new RangeError('mask must be exactly one code point');
  return (match) => mask.repeat(codePointLength(match.text));
}

export function replaceWith(replacement: Replacement): Rewriter {
  if (typeof replacement === 'string') return () => replacement;
  if (typeof replacement !== 'function') throw new TypeError('replacement must be a string or a function');
  // A copy, so that the function cannot change what is reported or where the text resumes.
  return (match) => {
    const text = replacement({ ...match });
    if (typeof text !== 'string') throw new TypeError('replacement must return a string');
    return text;
  };
}

export function rewriteText(
  index: SearchIndex,
  input: SearchText,
  rewriter: Rewriter,
  options: RewriteOptions | undefined,
): RewriteResult {
  const rules = readRewriteRules(options);
  const maxOutputBytes = requireLimit('maxOutputBytes', options?.maxOutputBytes, 4 << 20);
  const { matches, truncated, source, starts } = scanWithinLimits(index, input, rules, options);
  if (truncated)
    throw new AcorError('MATCH_LIMIT', `the text has more matches than maxMatches (${matches.length})`);

  let text = '';
  let copied = 0;
  // Each unit is a byte at least, so the output stops growing as soon as it is surely too long.
  for (let i = 0; i < matches.length && text.length <= maxOutputBytes; i++) {
    text += source.slice(copied, starts[i]) + rewriter(matches[i]);
    copied = starts[i] + matches[i].text.length;
  }
  text += source.slice(copied);
  if (
    text.length > maxOutputBytes ||
    (text.length * 3 > maxOutputBytes && utf8Length(text) > maxOutputBytes)
  ) {
    throw new AcorError('OUTPUT_LIMIT', `the result is longer than maxOutputBytes (${maxOutputBytes})`);
  }
  return { text, matches };
}

export function rewriteStream(
  index: SearchIndex,
  rewriter: Rewriter,
  options: RewriteStreamOptions | undefined,
): TransformStream<string, string> {
  const rules = readRewriteRules(options);
  const search = new Search(index, rules, { maxCandidates: Infinity, needsBytes: true });
  const joiner = new ChunkJoiner();
  /** The text that is not yet written out, and its position. */
  let held = '';
  let heldStart = 0;

  function release(position: number): string {
    if (position === heldStart) return '';
    const released = held.slice(0, position - heldStart);
    held = held.slice(position - heldStart);
    heldStart = position;
    return released;
  }

  function write(piece: string, isLast: boolean, output: TransformStreamDefaultController<string>): void {
    held += piece;
    let text = '';
    let at = 0;
    do {
      at = search.read(piece, at, isLast);
      for (let i = 0; i < search.matchCount * MATCH_FIELDS; i += MATCH_FIELDS) {
        const end = search.origin + search.matches[i];
        const start = end - search.matches[i + 1];
        text += release(start);
        text += rewriter(
          sourceMatch(search, index.keyword(search.matches[i + 2]), release(end), start, rules.offsets),
        );
      }
    } while (at < piece.length);
    text += release(search.frontier);
    if (text !== '') output.enqueue(text);
  }

  return new TransformStream({
    transform(chunk, output) {
      if (typeof chunk !== 'string')
        throw new TypeError('chunks must be strings: pipe bytes through a TextDecoderStream');
      write(joiner.join(chunk) as string, false, output);
    },
    flush: (output) => write(joiner.rest() as string, true, output),
  });
}
