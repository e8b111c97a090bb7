// Masking and replacing, of a whole text and of one that comes in pieces.
import { AcorError } from '../../support/errors.js';
import { codePointLength, utf8Length } from '../../support/text-length.js';
import type { Plan } from '../plan/plan.js';
import { IS_LIMITED, REWRITES, type SearchOptions } from '../search/options.js';
import { Search } from '../search/search.js';
import { asString } from '../search/search-text.js';
import type { Replacement, RewriteResult, Rewriter, SearchText, SourceMatch } from '../search/types.js';
import { ChunkJoiner } from './chunk-joiner.js';
import { readSourceMatches, sourceMatch } from './matches.js';

const ONE_CHARACTER = /^\P{Surrogate}$/u;
const LONGEST_KEPT_RUN = 32;

/** With `isMask`, `replacement` is written over each code point. */
function requireReplacement(replacement: Replacement, isMask: boolean): void {
  if (typeof replacement === 'string') {
    if (isMask && replacement !== '*' && !ONE_CHARACTER.test(replacement))
      throw new RangeError('mask must be exactly one code point');
  } else if (isMask) throw new TypeError('mask must be a string');
  else if (typeof replacement !== 'function')
    throw new TypeError('replacement must be a string or a function');
}

/** By length, for the mask that was last used. */
let maskRuns = ['', '*'];

/** `mask` once for each code point of `matched`. */
export function maskFor(mask: string, matched: string): string {
  const length = codePointLength(matched);
  if (length > LONGEST_KEPT_RUN) return mask.repeat(length);
  if (maskRuns[1] !== mask) maskRuns = ['', mask];
  while (maskRuns.length <= length) maskRuns.push(mask.repeat(maskRuns.length));
  return maskRuns[length];
}

function fill(replacement: string, isMask: boolean, matched: string): string {
  return isMask ? maskFor(replacement, matched) : replacement;
}

function tooLong(maxOutputBytes: number): AcorError {
  return new AcorError('OUTPUT_LIMIT', `the result is longer than maxOutputBytes (${maxOutputBytes})`);
}

function call(replacement: (match: SourceMatch) => string, match: SourceMatch): string {
  const text = replacement(match);
  if (typeof text !== 'string') throw new TypeError('replacement must return a string');
  return text;
}

export function rewriteText(
  plan: Plan,
  input: SearchText,
  replacement: Replacement,
  isMask: boolean,
  options: SearchOptions | undefined,
): RewriteResult {
  requireReplacement(replacement, isMask);
  const search = Search.open(plan, options, REWRITES | IS_LIMITED);
  const { maxOutputBytes } = search.settings;
  const scanned = readSourceMatches(input, search);
  let text = scanned?.source ?? asString(input);
  if (scanned !== undefined) {
    const { matches, source, starts } = scanned;
    text = '';
    let copied = 0;
    // Each unit is a byte at least, so the output stops growing as soon as it is surely too long.
    for (let i = 0; i < matches.length && text.length <= maxOutputBytes; i++) {
      const match = matches[i];
      text += source.slice(copied, starts[i]);
      // A copy, so that the function cannot change what is reported or where the text resumes.
      text +=
        typeof replacement === 'string'
          ? fill(replacement, isMask, match.text)
          : call(replacement, { ...match });
      copied = starts[i] + match.text.length;
    }
    text += source.slice(copied);
  }
  if (
    text.length > maxOutputBytes ||
    (text.length * 3 > maxOutputBytes && utf8Length(text) > maxOutputBytes)
  ) {
    throw tooLong(maxOutputBytes);
  }
  return { text, matches: scanned?.matches ?? [] };
}

export class TextRewriter implements Rewriter {
  readonly #serving: () => Plan;
  readonly #replacement: Replacement;
  readonly #isMask: boolean;
  readonly #options: SearchOptions | undefined;
  /** Undefined between two texts. */
  #search: Search | undefined;
  #writtenBytes = 0;
  #joiner = new ChunkJoiner();
  /** The text that is not yet written out, and its position. */
  #held = '';
  #heldStart = 0;
  /** After a failure, what is held may be half of a match, so nothing more goes out. */
  #failure: { error: unknown } | undefined;

  constructor(serving: () => Plan, replacement: Replacement, isMask: boolean, options?: SearchOptions) {
    requireReplacement(replacement, isMask);
    this.#serving = serving;
    this.#replacement = replacement;
    this.#isMask = isMask;
    this.#options = options;
    this.#open();
  }

  push(text: string): string {
    if (typeof text !== 'string')
      throw new TypeError('chunks must be strings: pipe bytes through a TextDecoderStream');
    return this.#write(this.#joiner.join(text) as string, false);
  }

  flush(): string {
    const text = this.#write(this.#joiner.rest() as string, true);
    this.#search?.close();
    this.#search = undefined;
    this.#joiner = new ChunkJoiner();
    this.#heldStart = this.#writtenBytes = 0;
    return text;
  }

  #open(): Search {
    this.#search = Search.open(this.#serving(), this.#options, REWRITES).reportPositions(
      typeof this.#replacement !== 'string',
    );
    return this.#search;
  }

  #write(piece: string, isLast: boolean): string {
    if (this.#failure) throw this.#failure.error;
    try {
      return this.#rewrite(this.#search ?? this.#open(), piece, isLast);
    } catch (error) {
      this.#failure = { error };
      throw error;
    }
  }

  #rewrite(search: Search, piece: string, isLast: boolean): string {
    const { found } = search;
    const replacement = this.#replacement;
    this.#held += piece;
    let text = '';
    let at = 0;
    do {
      at = search.read(piece, at, isLast);
      for (let i = 0; i < found.count; i++) {
        text += this.#release(found.start(i));
        const matched = this.#release(found.end(i));
        text +=
          typeof replacement === 'string'
            ? fill(replacement, this.#isMask, matched)
            : call(replacement, sourceMatch(search, found.id(i), found.start(i), found.end(i), matched));
      }
    } while (at < piece.length);
    text += this.#release(isLast ? search.position : search.frontier);
    const { maxOutputBytes } = search.settings;
    if (maxOutputBytes < Infinity) this.#writtenBytes += utf8Length(text);
    if (this.#writtenBytes > maxOutputBytes) throw tooLong(maxOutputBytes);
    return text;
  }

  #release(position: number): string {
    const held = this.#held;
    const length = position - this.#heldStart;
    if (length === 0) return '';
    this.#heldStart = position;
    this.#held = length === held.length ? '' : held.slice(length);
    return length === held.length ? held : held.slice(0, length);
  }
}

export function rewriteStream(rewriter: Rewriter): TransformStream<string, string> {
  const send = (text: string, output: TransformStreamDefaultController<string>): void => {
    if (text !== '') output.enqueue(text);
  };
  return new TransformStream({
    transform: (chunk, output) => send(rewriter.push(chunk), output),
    flush: (output) => send(rewriter.flush(), output),
  });
}
