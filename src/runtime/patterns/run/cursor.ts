// Takes a text through a set of patterns. All that lasts between windows is kept on this side, so any number of
// searches can share a machine: the end of the text, the runs that are under way, and the matches not yet reported.
import { isHighSurrogate, isLowSurrogate } from '../../../format/unicode.js';
import { AcorError } from '../../../support/errors.js';
import type { Cursor } from '../../engine/cursor.js';
import { MatchList } from '../../engine/match-list.js';
import type { WindowSource } from '../../engine/wasm/text-window.js';
import type { Rule } from '../compile/plan.js';
import {
  FINAL_MATCH,
  KIND_BITS,
  MATCH_END,
  MATCH_START,
  MATCH_WORDS,
  MAX_LITERAL_UNITS,
  NEW_UNITS,
  RUN,
  SPAN_END,
  SPAN_START,
  UNBOUNDED,
} from '../interface.generated.js';
import { type Candidate, checked, endLister, hasEntropy } from './filters.js';
import { HeldMatches } from './held-matches.js';
import type { RecordSink, Runnable } from './machine.js';
import { MatchQueue } from './match-queue.js';
import { RunList } from './run-list.js';
import { TextTail } from './text-tail.js';

export interface Searched extends Runnable {
  readonly rules: readonly Rule[];
  readonly shortReach: number;
  readonly hasNarrowed: boolean;
  readonly hasFilters: boolean;
  spareCursor: PatternCursor | undefined;
}

const KIND_MASK = (1 << KIND_BITS) - 1;

export const needsText = (rule: Rule) => rule.checksum !== undefined || rule.minEntropy > 0;

function unitAt(text: string | Uint16Array, at: number): number {
  return typeof text === 'string' ? text.charCodeAt(at) : text[at];
}

export class PatternCursor implements Cursor, RecordSink {
  readonly found = new MatchList();
  position = 0;
  settledEnd = 0;
  readonly #set: Searched;
  readonly #tail = new TextTail();
  readonly #queue = new MatchQueue();
  readonly #held = new Map<number, HeldMatches>();
  #runs = new RunList();
  #resumedRuns = new RunList();
  /** The position of the first unit in the engine's text buffer. */
  #origin = 0;
  /** Every start before this has been tried for every pattern. */
  #floor = 0;
  /** Nothing has been read or kept, so a whole text needs only one call. */
  #isFresh = true;

  constructor(set: Searched) {
    this.#set = set;
  }

  read(source: WindowSource, from: number, isLast: boolean, to = source.length): number {
    const text = source as string | Uint16Array;
    const { machine, program } = this.#set;
    let end = Math.min(from + NEW_UNITS, to);
    if (end < text.length && isHighSurrogate(unitAt(text, end - 1)) && isLowSurrogate(unitAt(text, end)))
      end++;
    this.found.count = 0;
    machine.place(program);
    machine.sink = this;
    if (this.#isFresh && isLast && end === text.length) this.#readWhole(text, from, end);
    else this.#readWindow(text, from, end, isLast);
    machine.sink = undefined;
    return end;
  }

  pendingStart(notBefore: number): number {
    const { rules } = this.#set;
    let first = Math.min(
      Math.max(this.#floor, notBefore),
      this.position,
      this.#queue.earliestStart(notBefore),
    );
    first = Math.min(first, this.#runs.earliestStart(notBefore, rules));
    if (this.#held.size === 0) return first;
    for (const [index, held] of this.#held)
      first = Math.min(first, held.earliestStart(notBefore, rules[index].isNarrowed));
    return first;
  }

  close(): void {
    this.position = this.settledEnd = this.#floor = 0;
    if (!this.#isFresh) {
      if (this.#queue.isLarge) return;
      this.#origin = 0;
      this.#tail.reset(0);
      this.#queue.clear();
      if (this.#held.size > 0) this.#held.clear();
      this.#runs.clear();
      this.#isFresh = true;
    }
    this.#set.spareCursor = this;
  }

  take(words: Int32Array, first: number, end: number): void {
    const { rules } = this.#set;
    const origin = this.#origin;
    this.#isFresh = false;
    for (let at = first; at < end; ) {
      const kind = words[at] & KIND_MASK;
      const index = words[at] >>> KIND_BITS;
      if (kind === RUN) {
        at = this.#runs.add(words, at);
        continue;
      }
      const rule = rules[index];
      const spanStart = origin + words[at + SPAN_START];
      const spanEnd = origin + words[at + SPAN_END];
      if (kind === FINAL_MATCH && !needsText(rule) && (this.#held.size === 0 || !this.#held.has(index))) {
        this.#accept(spanStart, spanEnd, rule);
      } else {
        this.#heldOf(index).add(
          origin + words[at + MATCH_START],
          origin + words[at + MATCH_END],
          spanStart,
          spanEnd,
        );
      }
      at += MATCH_WORDS;
    }
  }

  #readWhole(text: string | Uint16Array, from: number, end: number): void {
    const { machine, program } = this.#set;
    const length = end - from;
    this.#copyIn(text, from, end, 0);
    const words = machine.searchWhole(program.address, length);
    this.position = this.settledEnd = this.#floor = length;
    if (words === 0 && this.#isFresh) return;
    machine.drain(words);
    if (this.#held.size > 0) this.#keepText(0, length);
    this.#settle(true);
  }

  #readWindow(text: string | Uint16Array, from: number, end: number, isLast: boolean): void {
    const isEnd = isLast && end === text.length;
    const { machine, program, lookBehind, shortReach } = this.#set;
    const { exports, scanner } = machine;
    const tail = this.#tail;
    const resumed = this.#runs;
    this.#runs = this.#resumedRuns;
    this.#resumedRuns = resumed;
    this.#isFresh = false;

    const origin = Math.max(tail.start, this.#firstNeeded(resumed) - lookBehind);
    const start = this.position - origin;
    const length = start + end - from;
    let floor = isEnd ? length : Math.max(this.#floor - origin, length - shortReach);
    scanner.units.set(tail.view(origin, this.position), machine.text >>> 1);
    this.#copyIn(text, from, end, start);
    this.#origin = origin;
    this.#runs.clear(origin);
    exports.beginWindow(program.address, start, length, isEnd, this.#floor - origin, floor);
    resumed.resume(machine, origin);
    exports.searchWindow();
    if (end === text.length && !isLast) floor = exports.pause();
    machine.drain(exports.outputWords());
    this.position = origin + length;
    this.#floor = origin + floor;
    // Filters read whole matches. Without them, only the window's end is needed again.
    const kept = this.#set.hasFilters
      ? start
      : Math.max(start, this.#firstNeeded(this.#runs) - lookBehind - origin);
    if (kept > start) tail.reset(origin + kept);
    this.#keepText(kept, length);
    this.#settle(isEnd);
  }

  #copyIn(text: string | Uint16Array, from: number, end: number, at: number): void {
    const { scanner, text: address } = this.#set.machine;
    if (typeof text === 'string') scanner.writeString(address + at * 2, text, from, end);
    else scanner.units.set(text.subarray(from, end), (address >>> 1) + at);
  }

  #keepText(start: number, end: number): void {
    const { scanner, text } = this.#set.machine;
    this.#tail.append(scanner.units.subarray((text >>> 1) + start, (text >>> 1) + end));
  }

  /** The first position that the next window may start a pattern or a literal at, or take a run up from. */
  #firstNeeded(runs: RunList): number {
    return Math.min(this.#floor, this.position - MAX_LITERAL_UNITS, runs.firstPosition);
  }

  #accept(start: number, end: number, rule: Rule): void {
    if (end > start) this.#queue.add(start, end, rule.id);
  }

  #heldOf(index: number): HeldMatches {
    let held = this.#held.get(index);
    if (held === undefined) {
      held = new HeldMatches();
      this.#held.set(index, held);
    }
    return held;
  }

  /** Works out what is settled, reports the matches that end there, and forgets the text that nothing needs. */
  #settle(isEnd: boolean): void {
    const { rules, hasNarrowed, lookBehind } = this.#set;
    let settled = hasNarrowed ? this.#floor : this.position;
    let needed = this.#firstNeeded(this.#runs);
    this.#runs.forEachUnderWay((index, firstStart, lastSettled) => {
      if (this.position - firstStart > UNBOUNDED) {
        throw new AcorError('INPUT_LIMIT', `a match may be at most ${UNBOUNDED} UTF-16 units long`);
      }
      const rule = rules[index];
      const held = this.#held.get(index);
      if (held) held.openFrom = firstStart;
      if (needsText(rule)) needed = Math.min(needed, firstStart);
      settled = Math.min(settled, rule.isNarrowed ? firstStart : lastSettled);
    });
    if (this.#held.size > 0) {
      for (const [index, held] of this.#held) {
        const first = this.#releaseHeld(index, held, isEnd);
        if (first === undefined) continue;
        if (needsText(rules[index])) needed = Math.min(needed, first.start);
        settled = Math.min(settled, rules[index].isNarrowed ? first.start : first.end - 1);
      }
    }
    this.found.clear(this.position);
    this.settledEnd = Math.max(this.settledEnd, settled);
    this.#queue.release(this.settledEnd, this.found);
    this.#tail.forgetBefore(needed - lookBehind);
  }

  /** Queues the matches that now stand and pass their filters. Returns the first that must wait. */
  #releaseHeld(index: number, held: HeldMatches, isEnd: boolean): Candidate | undefined {
    const rule = this.#set.rules[index];
    const tail = this.#tail;
    const listerFor = (match: Candidate) => endLister(this.#set, index, tail, isEnd, match);
    let first = held.first();
    for (; first !== undefined && first.end <= held.openFrom; first = held.first()) {
      const passed = checked(rule, tail, isEnd, first, listerFor);
      if (passed === undefined) break;
      for (const match of passed)
        if (hasEntropy(rule, tail, match)) this.#accept(match.spanStart, match.spanEnd, rule);
      held.dropFirst();
    }
    held.openFrom = Infinity;
    if (first === undefined) this.#held.delete(index);
    else held.compact();
    return first;
  }
}
