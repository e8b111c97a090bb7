// Joins the matches of one or more searches of a text into edits that do not overlap.
import type { Searcher } from '../runtime/searcher.js';
import type { Replacement, RewriteOptions, Rewriter, SourceMatch } from '../runtime/types.js';
import { utf8Length } from '../support/text-length.js';
import type { Output, Reader } from './editor.js';

/** One search of a text, which reads `prefix` first. Its positions count from the end of the prefix. */
export class Pass {
  readonly found: SourceMatch[] = [];
  /** No later match starts before this. */
  settled: number;
  readonly #searcher: Searcher;
  readonly #prefix: string;
  readonly #options: RewriteOptions;
  #rewriter: Rewriter | undefined;

  constructor(searcher: Searcher, prefix: string, options: RewriteOptions) {
    this.settled = -prefix.length;
    this.#searcher = searcher;
    this.#prefix = prefix;
    this.#options = options;
  }

  read(piece: string, isLast: boolean): void {
    const text = this.#rewriter ? piece : this.#prefix + piece;
    if (isLast && !this.#rewriter) {
      // A whole text needs none of what a stream keeps.
      for (const match of this.#searcher.replaceText(text, '', this.#options).matches) this.#add(match);
      this.settled = piece.length;
      return;
    }
    // Each match is written back as it was, so the length of the output is that of the settled input.
    this.#rewriter ??= this.#searcher.rewriter((match) => this.#add(match).text, this.#options);
    this.settled += this.#rewriter.push(text).length;
    if (isLast) this.settled += this.#rewriter.flush().length;
  }

  #add(match: SourceMatch): SourceMatch {
    const prefix = this.#prefix;
    if (match.end > prefix.length) this.found.push(prefix ? after(prefix, match) : match);
    return match;
  }
}

/** The part of a match that lies after the prefix. */
function after(prefix: string, match: SourceMatch): SourceMatch {
  const bytes = utf8Length(prefix);
  return {
    ...match,
    text: match.text.slice(Math.max(prefix.length - match.start, 0)),
    start: Math.max(match.start - prefix.length, 0),
    end: match.end - prefix.length,
    byteStart: Math.max(match.byteStart - bytes, 0),
    byteEnd: match.byteEnd - bytes,
  };
}

function merged(first: SourceMatch, next: SourceMatch): SourceMatch {
  if (next.end <= first.end) return first;
  const text = first.text + next.text.slice(first.end - next.start);
  return { ...first, text, end: next.end, byteEnd: next.byteEnd };
}

export class MatchReader implements Reader {
  readonly #passes: Pass[];
  readonly #merges: boolean;
  readonly #replacement: Replacement;
  readonly #output: Output;
  /** Matches that another pass may yet overlap. */
  #waiting: SourceMatch[] = [];
  #position = 0;

  constructor(passes: Pass[], merges: boolean, replacement: Replacement, output: Output) {
    this.#passes = passes;
    this.#merges = merges;
    this.#replacement = replacement;
    this.#output = output;
  }

  read(piece: string, isLast: boolean): void {
    let settled = Infinity;
    for (const pass of this.#passes) {
      pass.read(piece, isLast);
      settled = Math.min(settled, pass.settled);
      if (pass.found.length > 0) this.#waiting = this.#waiting.concat(pass.found.splice(0));
    }
    const waiting = this.#waiting.sort((a, b) => a.start - b.start || b.end - a.end);
    let done = 0;
    while (done < waiting.length) {
      let match = waiting[done];
      let next = done + 1;
      for (; next < waiting.length && waiting[next].start < match.end; next++)
        if (this.#merges) match = merged(match, waiting[next]);
      if (match.end > settled) break;
      this.#keepTo(match.start);
      this.#output.replace(match.text.length, () => this.#replacementOf(match));
      this.#position = match.end;
      done = next;
    }
    waiting.splice(0, done);
    this.#keepTo(Math.min(settled, waiting[0]?.start ?? Infinity));
  }

  #keepTo(position: number): void {
    if (position <= this.#position) return;
    this.#output.keep(position - this.#position);
    this.#position = position;
  }

  #replacementOf(match: SourceMatch): string {
    const given = this.#replacement;
    const replacement = typeof given === 'string' ? given : given(match);
    if (typeof replacement !== 'string') throw new TypeError('replacement must return a string');
    return replacement;
  }
}
