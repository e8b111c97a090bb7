// One search, from a text to its matches as integers: a reading finds occurrences, the judge says which are matches,
// and the choice among those that overlap is made here. Whole texts and streams run the same code.
import { AcorError } from '../../support/errors.js';
import { utf8Length } from '../../support/text-length.js';
import type { Cursor, Reader } from '../engine/cursor.js';
import { WINDOW_UNITS } from '../engine/interface.generated.js';
import { MatchList } from '../engine/match-list.js';
import { sharedScanner } from '../engine/wasm/program.js';
import type { WindowSource } from '../engine/wasm/text-window.js';
import { URL_REACH } from '../hosts/rule.js';
import { PLAN, type Plan } from '../plan/plan.js';
import type { Pass } from '../plan/view.js';
import { chooseLongest, mergeRun } from './choice.js';
import type { TextHistory } from './history.js';
import { Judge, type MatchSink } from './judge.js';
import { NO_OPTIONS, type SearchOptions, Settings, TRUNCATES } from './options.js';
import { Reading } from './reading.js';
import { openReadings } from './readings.js';
import { SpanQueue } from './span-queue.js';
import type { OffsetUnit } from './types.js';

/** A stream holds at most this many units, and twice its longest keyword, for a match that is not yet decided. */
const MAX_HELD_UNITS = 1 << 20;
const NO_UNITS = new Uint16Array(0);

let spare: Search | undefined;

/** The bare cursor when nothing asks for more. */
export function openReader(plan: Plan, options: SearchOptions | undefined, kind = 0): Reader {
  if (options === undefined && plan.bareAutomaton !== undefined) return plan.bareAutomaton.open();
  const search = Search.open(plan, options, kind);
  const { bareAutomaton } = search.plan;
  if (bareAutomaton === undefined || !search.settings.arePlain) return search;
  search.close();
  return bareAutomaton.open();
}

export class Search implements Reader, MatchSink {
  readonly found = new MatchList();
  readonly settings = new Settings();
  readonly #reading = new Reading();
  readonly history: TextHistory = this.#reading.history;
  readonly #judge = new Judge(this.history, this.settings, this);
  plan!: Plan;
  /** Every match that starts before this position has been reported. */
  frontier = 0;
  /** There was a match beyond `maxMatches`. Read no further. */
  isTruncated = false;

  #passes: readonly Pass[] | undefined;
  /** The reading, merged with those of the views if the text needs any. Undefined until a read needs it. */
  #cursor: Cursor | undefined;
  #hasHosts = false;
  #kind = 0;
  #matchesLeft = 0;
  #bytesLeft = 0;
  #reportedUnit: OffsetUnit = 'utf16';
  #measuredUnits: readonly Exclude<OffsetUnit, 'utf16'>[] | undefined;
  #needsBytes = false;
  /** The choice so far. A later, longer occurrence may yet replace its last entries. */
  readonly #chosen = new SpanQueue();
  /** The window of UTF-8 that is being read, how far, and where it ends in the bytes. */
  #decoded = NO_UNITS;
  #decodedAt = 0;
  #bytesEnd = 0;

  /**
   * `kind` has the bits of options.ts. A live `allow` dictionary is fixed at its present version. `passes`
   * stand in for the plan's.
   */
  static open(
    plan: Plan,
    options: SearchOptions | undefined,
    kind: number,
    passes?: readonly Pass[],
  ): Search {
    const search = spare ?? new Search();
    const { settings } = search;
    spare = undefined;
    settings.read(options === undefined ? NO_OPTIONS : options, kind);
    search.plan = options?.allow === undefined ? plan : plan.allowing(options.allow[PLAN](true));
    search.#kind = kind;
    search.#matchesLeft = settings.maxMatches;
    search.#bytesLeft = settings.maxInputBytes;
    search.#reportedUnit = settings.offsets;
    search.#passes = passes;
    search.#hasHosts = search.plan.hasHosts || settings.boundary === 'domain';
    return search;
  }

  get position(): number {
    return this.#cursor?.position ?? this.frontier;
  }

  /** For a caller that cuts the text at the matches. It converts their offsets through `history`, if it needs them. */
  reportPositions(needsOffsets: boolean): this {
    this.#reportedUnit = 'utf16';
    this.#needsBytes = needsOffsets;
    if (!needsOffsets) this.settings.offsets = 'utf16';
    return this;
  }

  read(text: WindowSource, from: number, isLast: boolean): number {
    const isUnits = typeof text === 'string' || text.BYTES_PER_ELEMENT === 2;
    const isNewWindow = this.#decodedAt === this.#decoded.length;
    if (from === 0 && isNewWindow && this.#bytesLeft < Infinity) this.#countInput(text, isLast);
    if (isUnits) return this.#read(text as string, from, isLast);
    if (isNewWindow) {
      const { window } = sharedScanner();
      this.#bytesEnd = window.fill(text, from, Math.min(from + WINDOW_UNITS, text.length));
      this.#decoded = window.units().slice();
      this.#decodedAt = 0;
      this.#needsBytes = true;
      this.history.recordDecoded(this.#decoded, window.offsets().slice());
    }
    this.#decodedAt = this.#read(this.#decoded, this.#decodedAt, isLast && this.#bytesEnd === text.length);
    return this.#decodedAt === this.#decoded.length ? this.#bytesEnd : from;
  }

  pendingStart(notBefore: number): number {
    return Math.max(this.frontier, notBefore);
  }

  accept(start: number, end: number, id: number): void {
    const { choice } = this.settings;
    if (choice === 'overlapping') this.#report(start, end, id);
    else if (choice === 'merge') mergeRun(this.#chosen, start, end, id);
    else chooseLongest(this.#chosen, start, end, id);
  }

  close(): void {
    const hasKeptText = this.history.end > 0;
    this.#cursor?.close();
    this.#cursor = this.#passes = undefined;
    this.frontier = 0;
    this.history.isAscii = false;
    if (hasKeptText) {
      if (this.#reading.isLarge || this.#judge.isLarge || this.#chosen.isLarge) return;
      this.#judge.clear();
      this.#chosen.clear();
      this.#measuredUnits = undefined;
      this.#decoded = NO_UNITS;
      this.#decodedAt = 0;
      this.isTruncated = false;
    }
    this.#needsBytes = false;
    this.settings.clear();
    // A spare search must not keep a version alive.
    this.plan = undefined as never;
    spare = this;
  }

  /** The last piece is measured only if it may be too long. */
  #countInput(piece: WindowSource, isLast: boolean): void {
    const left = this.#bytesLeft;
    const mustMeasure =
      typeof piece === 'string' && piece.length <= left && (!isLast || piece.length * 3 > left);
    this.#bytesLeft -= mustMeasure ? utf8Length(piece) : piece.length;
    if (this.#bytesLeft < 0)
      throw new AcorError(
        'INPUT_LIMIT',
        `the text is longer than maxInputBytes (${this.settings.maxInputBytes})`,
      );
  }

  #read(piece: string | Uint16Array, from: number, isLast: boolean): number {
    const { plan } = this;
    this.found.count = 0;
    if (this.#cursor === undefined) {
      const whole = isLast && typeof piece === 'string' ? piece : undefined;
      this.#cursor = openReadings(
        this.#reading,
        plan,
        this.settings,
        plan.views(this.#hasHosts),
        whole,
        this.#passes,
      );
    }
    if (this.#cursor !== undefined) return this.#readFrom(this.#cursor, piece, from, isLast);
    this.frontier = piece.length;
    return piece.length;
  }

  #readFrom(cursor: Cursor, piece: string | Uint16Array, from: number, isLast: boolean): number {
    const { history, found, plan } = this;
    const reading = this.#reading;
    const judge = this.#judge;
    const next = cursor.read(piece, from, isLast);
    if (history.end === 0) {
      if (cursor.found.count === 0) return next;
      history.record(piece, from, next);
    }

    const isEnd = isLast && next === piece.length;
    // A whole string is in memory anyway, and forgetting it would take measuring it.
    if (!isLast || typeof piece !== 'string') {
      judge.forget(plan);
      reading.forget(judge.floor - (this.#hasHosts ? URL_REACH : 0), this.#unitsToMeasure());
    }
    found.clear(history.offsetOf(this.frontier, this.#reportedUnit));
    const pending = isEnd || !plan.hasPhrases ? Infinity : cursor.pendingStart(0);
    judge.take(plan, cursor.found, pending, isEnd, this.#hasHosts);
    this.#advanceFrontier(isEnd);
    judge.floor = reading.floor = Math.max(
      judge.floor,
      Math.min(this.frontier, pending, judge.earliestAllowed),
    );
    if (!this.isTruncated) this.#requireWithinLimits(isLast, pending);
    return next;
  }

  #requireWithinLimits(isLast: boolean, pending: number): void {
    if (this.#reading.ignoredFrom < Infinity) {
      throw new AcorError(
        'WORK_LIMIT',
        `the text has more occurrences than maxCandidates (${this.settings.maxCandidates})`,
      );
    }
    const most = MAX_HELD_UNITS + 2 * this.plan.longestKeyword;
    // A run of merged matches is held for as long as it goes on.
    if (isLast || this.position - this.#judge.floor <= most) return;
    if (this.position - Math.min(pending, this.#earliestOpenStart(false)) > most)
      throw new AcorError(
        'INPUT_LIMIT',
        `a stream holds at most ${most} UTF-16 units that may be part of a match`,
      );
  }

  #unitsToMeasure(): readonly Exclude<OffsetUnit, 'utf16'>[] {
    const { offsets } = this.settings;
    this.#measuredUnits ??= [
      ...(offsets === 'utf8' || this.#needsBytes ? (['utf8'] as const) : []),
      ...(offsets === 'codePoint' ? [offsets] : []),
    ];
    return this.#measuredUnits;
  }

  /** Reports the choices that nothing can replace or prolong any more. Each rules out the starts that it spans. */
  #advanceFrontier(isEnd: boolean): void {
    const chosen = this.#chosen;
    const merges = this.settings.choice === 'merge';
    let open = this.#earliestOpenStart(isEnd);
    for (; !chosen.isEmpty; chosen.head++) {
      const start = chosen.starts[chosen.head];
      const end = chosen.ends[chosen.head];
      if (merges ? end > open : start >= open) {
        open = Math.min(open, start);
        break;
      }
      this.frontier = end;
      this.#report(start, end, chosen.ids[chosen.head]);
      if (end > open) open = this.#earliestOpenStart(isEnd);
    }
    chosen.compact();
    this.frontier = Math.min(open, this.position);
  }

  /** The earliest start, from the frontier on, of a match that is undecided or not yet complete. */
  #earliestOpenStart(isEnd: boolean): number {
    const { frontier } = this;
    if (isEnd) return Math.max(frontier, this.#reading.ignoredFrom);
    return Math.min(
      (this.#cursor as Cursor).pendingStart(frontier, true),
      this.#judge.earliestEntry(frontier),
    );
  }

  #report(start: number, end: number, id: number): void {
    const unit = this.#reportedUnit;
    if (--this.#matchesLeft >= 0)
      this.found.push(this.history.offsetOf(start, unit), this.history.offsetOf(end, unit), id);
    else if (this.#kind & TRUNCATES) this.isTruncated = true;
    else
      throw new AcorError(
        'MATCH_LIMIT',
        `the text has more matches than maxMatches (${this.settings.maxMatches})`,
      );
  }
}
