// Takes a text through a view. It follows the reading of the text as written, a window behind it.
import { pastPair } from '../../format/unicode.js';
import { unitsToString } from '../../support/units.js';
import { ALL_TRAITS, type Cursor, NEEDS_ASIDES } from '../engine/cursor.js';
import { MatchList } from '../engine/match-list.js';
import type { Plan } from '../plan/plan.js';
import { MAX_EDIT_UNITS, type View } from '../plan/view.js';
import type { Settings } from './options.js';
import { Reading, wordEdgesOf } from './reading.js';
import { SpanQueue } from './span-queue.js';

/** A view is taken up this far before it is needed, and left this far after. No host name is longer. */
const CONTEXT_UNITS = 256;
/** A position inside what one edit gives. A match takes whole edits. */
const INSIDE = -1;

/** The search of a view, from where it was taken up. */
class Stretch {
  readonly reading = new Reading();
  /** The edits that a match may still touch, as they lie in the view and in the text. The first is empty. */
  readonly #inView = new SpanQueue();
  readonly #inText = new SpanQueue();

  constructor(origin: number) {
    this.#inView.push(-1, -1, 0);
    this.#inText.push(origin - 1, origin - 1, 0);
  }

  addEdit(start: number, end: number, length: number): void {
    const last = this.#inView.tail - 1;
    const viewStart = this.#inView.ends[last] + start - this.#inText.ends[last];
    this.#inView.push(viewStart, viewStart + length, 0);
    this.#inText.push(start, end, 0);
  }

  /** A start goes after the edits that give nothing, and an end before them. `isExact` refuses one that is INSIDE. */
  toText(position: number, isEnd: boolean, isExact = false): number {
    const inView = this.#inView;
    const edit = Math.max(inView.head, inView.firstFrom(isEnd ? position : position + 1) - 1);
    if (position >= inView.ends[edit]) return this.#inText.ends[edit] + position - inView.ends[edit];
    return isExact && position > inView.starts[edit] ? INSIDE : this.#inText.starts[edit];
  }

  forget(position: number): void {
    this.reading.forget(position, []);
    this.#inText.head = this.#inView.head = Math.max(this.#inView.head, this.#inView.firstFrom(position) - 1);
    this.#inView.compact();
    this.#inText.compact();
  }
}

export class ViewCursor implements Cursor {
  readonly found = new MatchList();
  position = 0;
  settledEnd = 0;
  readonly #view: View;
  readonly #plan: Plan;
  readonly #settings: Settings;
  readonly #written: Cursor;
  #stretch: Stretch | undefined;
  #isThroughout = false;
  #isIdle = false;
  /** The end of the text read. Up to `#decodedEnd` it has been looked at, and the rest may begin an edit. */
  #tail = '';
  #decodedEnd = 0;
  #lastEditEnd = -CONTEXT_UNITS;
  /** No occurrence in the view that starts before this is still to be found. */
  #floor = 0;

  constructor(view: View, plan: Plan, settings: Settings, written: Cursor) {
    this.#view = view;
    this.#plan = plan;
    this.#settings = settings;
    this.#written = written;
  }

  read(piece: string | Uint16Array, from: number, isLast: boolean, to = piece.length): number {
    const { decoding, throughout } = this.#view;
    if (this.position === 0) {
      this.#isIdle =
        throughout === 'if edited' && isLast && typeof piece === 'string' && !decoding.nextEdit(piece, 0);
      this.#isThroughout = throughout === 'in streams' ? !isLast : throughout !== 'never';
    }
    const origin = this.position - this.#tail.length;
    const isHolding = this.#decodedEnd < this.position;
    this.position += to - from;
    this.found.clear(this.position);
    if (this.#isIdle) {
      this.settledEnd = this.position;
      return to;
    }
    const seenTo = Math.min(to + MAX_EDIT_UNITS, piece.length);
    const tailLength = this.#tail.length;
    const text =
      typeof piece !== 'string'
        ? this.#tail + unitsToString(piece, from, seenTo - from)
        : // A slice is not copied, as a sum of strings would be.
          from >= tailLength
          ? piece.slice(from - tailLength, seenTo)
          : this.#tail + piece.slice(from, seenTo);
    const isEnd = isLast && to === piece.length;
    let limit = this.position - origin;
    if (!isLast && seenTo === piece.length) {
      const last = Math.max(this.#decodedEnd - origin, text.length - MAX_EDIT_UNITS);
      const unfinished = text.slice(last).search(decoding.unfinished);
      if (unfinished >= 0) limit = Math.min(limit, last + unfinished);
    }
    const mayHaveEdits =
      isHolding || this.#view.mayHaveEdits(text, tailLength, this.#written.traits ?? ALL_TRAITS);
    this.#decode(text, origin, limit, isEnd, mayHaveEdits);
    if (!isEnd) this.#prepareNext(text, origin);
    else this.settledEnd = this.position;
    return to;
  }

  pendingStart(notBefore: number, ofEntries?: boolean): number {
    const stretch = this.#stretch;
    if (!stretch) return this.position;
    return Math.max(stretch.toText(stretch.reading.pendingStart(0, ofEntries), false), notBefore);
  }

  close(): void {
    this.#stretch?.reading.close();
    this.#stretch = undefined;
  }

  /** `text` starts at `origin`. Decodes it as far as `limit`, or the start of an edit that goes past that. */
  #decode(text: string, origin: number, given: number, isEnd: boolean, mayHaveEdits: boolean): void {
    const { decoding } = this.#view;
    let limit = given;
    let copied = this.#decodedEnd - origin;
    let edit = mayHaveEdits ? decoding.nextEdit(text, copied) : undefined;
    const isNeeded =
      this.#isThroughout || origin + limit < this.position || (edit !== undefined && edit.start < limit);
    if (!this.#stretch && isNeeded) {
      copied = 0;
      this.#stretch = new Stretch(origin);
      this.#stretch.reading.start(
        this.#plan,
        this.#view.passes,
        this.#settings,
        Infinity,
        wordEdgesOf(this.#plan, this.#settings) | NEEDS_ASIDES,
      );
    }
    const stretch = this.#stretch;
    let decoded = '';
    for (; stretch && edit && edit.start < limit; edit = decoding.nextEdit(text, edit.end)) {
      this.#lastEditEnd = origin + edit.end;
      if (edit.text === undefined) continue;
      if (edit.end > limit) limit = edit.start;
      else {
        decoded += text.slice(copied, edit.start) + edit.text;
        copied = edit.end;
        stretch.addEdit(origin + edit.start, origin + edit.end, edit.text.length);
      }
    }
    this.#decodedEnd = origin + limit;
    if (stretch) this.#search(stretch, decoded + text.slice(copied, limit), isEnd);
  }

  #search(stretch: Stretch, decoded: string, isEnd: boolean): void {
    const { reading } = stretch;
    const { found } = reading;
    let at = 0;
    do {
      at = reading.read(decoded, at, isEnd);
      for (let i = 0; i < found.count; i++) {
        const start = stretch.toText(found.start(i), false, true);
        const end = stretch.toText(found.end(i), true, true);
        if (
          start >= this.#floor &&
          end > this.settledEnd &&
          this.#view.admits(found.id(i), this.#settings.boundary)
        )
          this.found.push(start, end, found.id(i));
      }
    } while (at < decoded.length);
  }

  /** Away from edits the view is the text itself, so the other reading knows where a match in it can have begun. */
  #prepareNext(text: string, origin: number): void {
    const stretch = this.#stretch;
    let settled = this.#decodedEnd;
    if (stretch) {
      const pending = stretch.reading.pendingStart(0);
      settled = stretch.toText(stretch.reading.settledEnd, true);
      this.#floor = Math.max(this.#floor, stretch.toText(pending, false));
      stretch.forget(pending);
      const isPast =
        this.#floor >= this.#lastEditEnd + 2 * CONTEXT_UNITS && this.#decodedEnd === this.position;
      if (isPast && !this.#isThroughout) this.close();
    }
    let keptFrom = this.#decodedEnd;
    if (!this.#stretch) {
      settled = Math.min(settled, this.#written.settledEnd);
      this.#floor = Math.max(
        this.#floor,
        Math.min(this.#written.pendingStart(0), this.position - CONTEXT_UNITS),
      );
      keptFrom = this.#floor;
    }
    this.settledEnd = Math.max(this.settledEnd, settled);
    this.#tail = text.slice(
      pastPair(text, Math.max(0, keptFrom - CONTEXT_UNITS - origin)),
      this.position - origin,
    );
  }
}
