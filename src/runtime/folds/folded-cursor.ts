// Folds a text a window at a time, gives the letters to the engines, and maps their finds back to the source.
import { compareKeywords, toLowercase } from '../../format/keyword.js';
import { unitsToString } from '../../support/units.js';
import type { Cursor } from '../engine/cursor.js';
import { WINDOW_UNITS } from '../engine/interface.generated.js';
import { MatchList } from '../engine/match-list.js';
import { sharedScanner } from '../engine/wasm/program.js';
import type { WindowSource } from '../engine/wasm/text-window.js';
import type { VersionIndex } from '../matcher/version-index.js';
import type { FoldedText } from './folded-text.js';
import { isNumber, meetsTraits } from './keyword-forms.js';
import { ID_UNITS, keywordIdAt, type Lexicon } from './lexicon.js';

interface FoldedIndex {
  stored: VersionIndex;
  lexicons: readonly Lexicon[];
  longestForm: number;
  keyword(id: number): string;
  borrowText(): FoldedText;
  returnText(text: FoldedText): void;
}

interface Span {
  start: number;
  end: number;
  id: number;
}

/** An engine's find, in the letters that the engines have been given. */
interface Find extends Span {
  lexicon: Lexicon;
}

export class FoldedCursor implements Cursor {
  readonly found = new MatchList();
  settledEnd = 0;
  position = 0;
  readonly #index: FoldedIndex;
  /** One for each lexicon. */
  readonly #cursors: Cursor[];
  /** The end of the text read. Undefined before the first window and after the last. */
  #text: FoldedText | undefined;
  /** Letters given to the engines, and what to add to such a count to get an index in `#text`. */
  #given = 0;
  #shift = 1;
  /** Finds that end in the last letter, whose copies and accents may be still to come. */
  #unfinished: Find[] = [];
  /** Matches not yet reported, in source positions. */
  #found: Span[] = [];

  constructor(index: FoldedIndex) {
    this.#index = index;
    this.#cursors = index.lexicons.map((lexicon) => lexicon.index.automaton.open());
  }

  read(source: WindowSource, from: number, isLast: boolean, to = source.length): number {
    const index = this.#index;
    const { window } = sharedScanner();
    const next = window.fill(source, from, Math.min(from + WINDOW_UNITS, to));
    const isEnd = isLast && next === source.length;
    this.#text ??= index.borrowText();
    const text = this.#text;
    text.append(window.units());
    this.found.clear(this.position);
    this.position += window.length;

    const isLastHeld = !isEnd && text.mayCompose;
    const openEnd = !isEnd && text.mayExtend ? text.count - this.#shift : -1;
    if (this.#unfinished.length > 0 && this.#unfinished[0].end !== openEnd) {
      for (const { lexicon, start, end, id } of this.#unfinished) this.#accept(text, lexicon, start, end, id);
      this.#unfinished = [];
    }
    const letters = text.units.subarray(this.#given + this.#shift, text.count - Number(isLastHeld));
    this.#given += letters.length;
    for (let i = 0; i < this.#cursors.length; i++) {
      const lexicon = index.lexicons[i];
      const units = lexicon.isFolded
        ? letters
        : text.source.subarray(text.sourceLength - (this.position - this.found.origin), text.sourceLength);
      this.#scan(text, lexicon, this.#cursors[i], units, isEnd, openEnd);
    }
    // Matches go out by end, so none may pass one that the last letter can still make.
    const mayBePassed = isLastHeld || this.#unfinished.length > 0;
    this.#report(text, mayBePassed ? this.#sourceStart(text) + text.endOf(text.count - 1) : Infinity);

    if (isEnd) {
      index.returnText(text);
      this.#text = undefined;
    } else {
      const { count } = text;
      text.trim(index.longestForm + 1);
      this.#shift -= count - text.count;
    }
    return next;
  }

  pendingStart(notBefore: number): number {
    const text = this.#text;
    if (text === undefined) return this.position;
    const sourceStart = this.#sourceStart(text);
    const firstLetter = text.firstLetterFrom(notBefore - sourceStart) - this.#shift;
    // A letter that the engines have not been given may begin anything.
    let letter = Math.max(this.#given, firstLetter);
    let start = this.position;
    for (const [i, cursor] of this.#cursors.entries()) {
      if (!this.#index.lexicons[i].isFolded) start = Math.min(start, cursor.pendingStart(notBefore));
      else if (firstLetter < this.#given) letter = Math.min(letter, cursor.pendingStart(firstLetter));
    }
    for (const find of this.#unfinished) if (find.start >= firstLetter) letter = Math.min(letter, find.start);
    for (const match of this.#found) if (match.start >= notBefore) start = Math.min(start, match.start);
    letter += this.#shift;
    return letter < text.count ? Math.min(start, sourceStart + text.startOf(letter)) : start;
  }

  close(): void {
    for (const cursor of this.#cursors) cursor.close();
  }

  #sourceStart(text: FoldedText): number {
    return this.position - text.sourceLength;
  }

  #scan(
    text: FoldedText,
    lexicon: Lexicon,
    cursor: Cursor,
    units: Uint16Array,
    isEnd: boolean,
    openEnd: number,
  ): void {
    for (let at = 0; at < units.length; ) {
      at = cursor.read(units, at, isEnd);
      const { found } = cursor;
      for (let i = 0; i < found.count; i++) {
        const end = found.end(i);
        const start = found.start(i);
        const id = found.id(i);
        if (!lexicon.isFolded) this.#add(start, end, keywordIdAt(lexicon.records, lexicon.offsets[id]));
        else if (end === openEnd) this.#unfinished.push({ lexicon, start, end, id });
        else this.#accept(text, lexicon, start, end, id);
      }
    }
  }

  /** Adds a match for each keyword whose form the find really is. */
  #accept(text: FoldedText, lexicon: Lexicon, startLetter: number, endLetter: number, id: number): void {
    const first = startLetter + this.#shift;
    const length = endLetter - startLetter;
    const { hasLeet, comparesTraits } = text.table;
    const { offsets, records } = lexicon;
    for (let at = offsets[id]; at < offsets[id + 1]; at += ID_UNITS + (comparesTraits ? length : 0)) {
      if (comparesTraits && !meetsTraits(text, first, records, at + ID_UNITS, length)) continue;
      const start = text.startOf(first);
      const end = text.endOf(first + length - 1);
      if (
        !text.coversWholeCharacters(first, first + length) ||
        (hasLeet && isNumber(text.source, start, end))
      )
        return;
      const sourceStart = this.#sourceStart(text);
      this.#add(sourceStart + start, sourceStart + end, keywordIdAt(records, at));
    }
  }

  #add(start: number, end: number, id: number): void {
    if (!this.#index.stored.overlay.removedIds.has(id)) this.#found.push({ start, end, id });
  }

  /** Reports the matches that end before `limit`. */
  #report(text: FoldedText, limit: number): void {
    const found = this.#found;
    this.settledEnd = Math.min(limit - 1, this.position);
    if (found.length === 0) return;
    if (found.some((match, i) => i > 0 && compareSpans(found[i - 1], match) >= 0)) {
      found.sort((a, b) => compareSpans(a, b) || this.#compareRivals(text, a, b));
    }
    let taken = 0;
    for (; taken < found.length && found[taken].end < limit; taken++) {
      const { start, end, id } = found[taken];
      // Two forms of one keyword can fit the same letters.
      if (taken > 0 && found[taken - 1].id === id && compareSpans(found[taken - 1], found[taken]) === 0)
        continue;
      this.found.push(start, end, id);
    }
    this.#found = found.slice(taken);
  }

  /** Of keywords that match the same span, the one that the text spells comes first, then the rest in order. */
  #compareRivals(text: FoldedText, a: Span, b: Span): number {
    const [first, second] = [this.#index.keyword(a.id), this.#index.keyword(b.id)];
    const length = a.end - a.start;
    if (first.length !== length && second.length !== length) return compareKeywords(first, second);
    const written = unitsToString(text.source, a.start - this.#sourceStart(text), length);
    const spelled = text.table.caseSensitive ? written : toLowercase(written);
    return Number(second === spelled) - Number(first === spelled) || compareKeywords(first, second);
  }
}

/** By end, then longest first. */
function compareSpans(a: Span, b: Span): number {
  return a.end - b.end || a.start - b.start;
}
