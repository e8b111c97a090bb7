// Folds a text a window at a time, gives the letters to the engines, and maps their finds back to the source.
import { compareKeywords, toLowercase } from '../../format/keyword.js';
import { unitsToString } from '../../support/units.js';
import { WINDOW_UNITS } from '../engine/interface.generated.js';
import type { WindowSource } from '../engine/text-window.js';
import type { TextHistory } from '../search/history.js';
import { type Cursor, MATCH_FIELDS } from '../search-index.js';
import type { FoldedIndex } from './folded-index.js';
import { type FoldedText, withRoom } from './folded-text.js';
import { isNumber, meetsTraits } from './keyword-forms.js';
import { ID_UNITS, keywordIdAt, type Lexicon } from './lexicon.js';

interface Span {
  start: number;
  end: number;
  id: number;
}

/** An engine's find, in the letters that the engines have been given. */
interface Find extends Span {
  lexicon: Lexicon;
}

/** Every cursor reports here, as an engine's cursors do in its memory: a reader takes its matches at once. */
let sharedMatches = new Int32Array(0);

export class FoldedCursor implements Cursor {
  matches = sharedMatches;
  matchCount = 0;
  origin = 0;
  position = 0;
  readonly #index: FoldedIndex;
  readonly #history: TextHistory | undefined;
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

  constructor(index: FoldedIndex, history: TextHistory | undefined) {
    this.#index = index;
    this.#history = history;
    this.#cursors = index.lexicons.map((lexicon) => lexicon.index.open());
  }

  read(source: WindowSource, from: number, isLast: boolean): number {
    const index = this.#index;
    const { window } = index.stored.engine;
    const next = window.fill(source, from, WINDOW_UNITS);
    const isEnd = isLast && next === source.length;
    this.#history?.record(window, source, from);
    this.#text ??= index.borrowText();
    const text = this.#text;
    text.append(window.units());
    this.origin = this.position;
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
        : text.source.subarray(text.sourceLength - (this.position - this.origin), text.sourceLength);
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
      const { matches, origin } = cursor;
      for (let i = 0; i < cursor.matchCount * MATCH_FIELDS; i += MATCH_FIELDS) {
        const end = origin + matches[i];
        const start = end - matches[i + 1];
        const id = matches[i + 2];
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
    if (!this.#index.stored.patch?.removedIds.has(id)) this.#found.push({ start, end, id });
  }

  /** Reports the matches that end before `limit`. */
  #report(text: FoldedText, limit: number): void {
    const found = this.#found;
    this.matchCount = 0;
    if (found.length === 0) return;
    if (found.some((match, i) => i > 0 && compareSpans(found[i - 1], match) >= 0)) {
      found.sort((a, b) => compareSpans(a, b) || this.#compareRivals(text, a, b));
    }
    sharedMatches = withRoom(sharedMatches, found.length * MATCH_FIELDS);
    this.matches = sharedMatches;
    let taken = 0;
    for (; taken < found.length && found[taken].end < limit; taken++) {
      const { start, end, id } = found[taken];
      // Two forms of one keyword can fit the same letters.
      if (taken > 0 && found[taken - 1].id === id && compareSpans(found[taken - 1], found[taken]) === 0)
        continue;
      const at = this.matchCount++ * MATCH_FIELDS;
      this.matches[at] = end - this.origin;
      this.matches[at + 1] = end - start;
      this.matches[at + 2] = id;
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
