// Decides which occurrences are matches, by what lies around them: allowed phrases, exceptions and context. It holds
// one back only while text that is still to come could change its fate.
import { type Condition, conditionsOf, keyOf } from '../../format/context.js';
import type { Entry } from '../../format/entry.js';
import { HAS_CONTEXT, HAS_EXCEPT } from '../engine/interface.generated.js';
import type { MatchList } from '../engine/match-list.js';
import { HostRule, isAnotherHost, isInsideLabel, URL_REACH } from '../hosts/rule.js';
import type { Layer } from '../plan/layer.js';
import {
  ALLOWED_ENTRIES,
  ALLOWED_PHRASES,
  boundaryOf,
  CONTEXT,
  ENTRIES,
  type PlacedPart,
} from '../plan/placed-part.js';
import type { Plan } from '../plan/plan.js';
import { Distances } from './distances.js';
import type { TextHistory } from './history.js';
import type { Settings } from './options.js';
import { ANY_PHRASE, Sightings } from './sightings.js';
import { SpanQueue } from './span-queue.js';

/** Takes the matches, in order. */
export interface MatchSink {
  /** No match that starts before this is wanted. */
  readonly frontier: number;
  accept(start: number, end: number, id: number): void;
}

export class Judge {
  readonly history: TextHistory;
  /** Nothing that starts before this is asked about any more. */
  floor = 0;
  readonly #sink: MatchSink;
  readonly #settings: Settings;
  #plan!: Plan;
  #isEnd = false;
  #hostRule: HostRule | undefined;
  /** The occurrences that wait, of the search's entries and of those of its `allow`. */
  readonly #entries = new SpanQueue();
  readonly #allowedEntries = new SpanQueue();
  /** By the index of a part. */
  readonly #sightings: Sightings[] = [];
  #distances: Map<Layer, Distances> | undefined;

  constructor(history: TextHistory, settings: Settings, sink: MatchSink) {
    this.history = history;
    this.#settings = settings;
    this.#sink = sink;
  }

  get isLarge(): boolean {
    return this.#entries.isLarge || this.#allowedEntries.isLarge;
  }

  /** `pending` is the earliest start of an occurrence that is still to come. */
  take(plan: Plan, found: MatchList, pending: number, isEnd: boolean, hasHosts: boolean): void {
    const { where, weigh } = this.#settings;
    if (!plan.hasPhrases && !hasHosts && where === undefined && weigh === undefined) {
      for (let i = 0; i < found.count; i++) {
        if (found.start(i) >= this.#sink.frontier)
          this.#sink.accept(found.start(i), found.end(i), found.id(i));
      }
      return;
    }
    this.#plan = plan;
    this.#isEnd = isEnd;
    for (let i = 0; i < found.count; i++) this.#sort(found.start(i), found.end(i), found.id(i));
    if (!this.#allowedEntries.isEmpty) this.#decide(this.#allowedEntries, pending);
    if (!this.#entries.isEmpty) this.#decide(this.#entries, Math.min(pending, this.earliestAllowed));
  }

  get earliestAllowed(): number {
    return this.#allowedEntries.earliestStart(0);
  }

  earliestEntry(notBefore: number): number {
    return this.#entries.earliestStart(notBefore);
  }

  /** Call before the history forgets the text before `floor`. */
  forget(plan: Plan): void {
    for (const { role, layer } of plan.parts)
      if (role === CONTEXT) this.#distancesIn(layer)?.forget(this.floor);
  }

  /** Whether one of `phrases`, which `placed` holds, covers the span. Over a host it must begin where a label does. */
  isCovered(
    placed: PlacedPart | undefined,
    phrases: readonly string[],
    start: number,
    end: number,
    isHost = false,
  ): boolean {
    const sightings = placed && this.#sightings[placed.index];
    for (let i = 0; sightings && i < phrases.length; i++) {
      const cover = sightings.coverOf(phrases[i], start, end);
      if (cover >= 0 && (!isHost || start - cover > URL_REACH || !isInsideLabel(this.history, cover)))
        return true;
    }
    return false;
  }

  clear(): void {
    this.floor = 0;
    this.#distances = undefined;
    if (this.#plan === undefined) return;
    this.#entries.clear();
    this.#allowedEntries.clear();
    for (let i = 0; i < this.#sightings.length; i++) this.#sightings[i]?.clear();
    this.#plan = undefined as never;
  }

  #sort(start: number, end: number, id: number): void {
    const placed = this.#plan.partOf(id);
    const { role, part, firstId, layer } = placed;
    if (role === ENTRIES) this.#entries.push(start, end, id);
    else if (role === ALLOWED_ENTRIES) this.#allowedEntries.push(start, end, id);
    else if (role === CONTEXT) {
      this.#sightingsOf(placed).addNeighbour(
        part.key(id - firstId),
        start,
        end,
        this.#markAt(layer, end),
        this.floor,
      );
    } else {
      const phrase = role === ALLOWED_PHRASES ? ANY_PHRASE : part.key(id - firstId);
      this.#sightingsOf(placed).addCover(phrase, start, end, this.floor);
    }
  }

  /** Matches go on in order, so one that waits holds back those behind it. */
  #decide(queue: SpanQueue, pending: number): void {
    const { where, weigh } = this.#settings;
    const sink = this.#sink;
    for (; !queue.isEmpty; queue.head++) {
      const start = queue.starts[queue.head];
      const end = queue.ends[queue.head];
      const id = queue.ids[queue.head];
      const placed = this.#plan.partOf(id);
      const isWanted = start >= (placed.role === ENTRIES ? sink.frontier : this.floor);
      const isMatch = isWanted && this.#stands(placed, id - placed.firstId, start, end, pending);
      if (isMatch === undefined) break;
      if (!isMatch) continue;
      if (placed.role !== ENTRIES) this.#sightingsOf(placed).addCover(ANY_PHRASE, start, end, this.floor);
      else if (
        // These come last, so that each is asked once for each match.
        (where === undefined || where(placed.part.entry(id - placed.firstId))) &&
        (weigh === undefined || weigh.weigh(this, placed, id, start, end))
      ) {
        sink.accept(start, end, id);
      }
    }
    queue.compact();
  }

  /** Undefined while that depends on what starts at `pending` or later. */
  #stands(
    placed: PlacedPart,
    ownId: number,
    start: number,
    end: number,
    pending: number,
  ): boolean | undefined {
    const { part, excusers } = placed;
    const rules = part.hasRules ? part.rulesOf(ownId) : 0;
    const isHost = boundaryOf(placed, rules, this.#settings.boundary) === 'domain';
    if (isHost) {
      this.#hostRule ??= new HostRule(this.history);
      const isWordChar = placed.takesOptions ? this.#settings.isWordChar : undefined;
      const fits = this.#hostRule.fits(start, end, this.#isEnd, placed.layer.folds, isWordChar);
      if (!fits) return fits;
      const mayBeDisguised = placed.layer.folds && end - start < URL_REACH;
      if (mayBeDisguised && isAnotherHost(this.history.slice(start, end), part.entry(ownId).keyword))
        return false;
    }
    for (let i = 0; i < excusers.length; i++) {
      if (this.#sightings[excusers[i].index]?.coverOf(ANY_PHRASE, start, end) >= 0) return false;
    }
    if (
      rules & HAS_EXCEPT &&
      this.isCovered(placed.exceptions, part.entry(ownId).except as string[], start, end, isHost)
    )
      return false;
    const mayBeExcused =
      excusers.length > 0 || rules & HAS_EXCEPT || (placed.rulePhrases && this.#settings.weigh);
    if (mayBeExcused && pending <= start) return undefined;
    return !(rules & HAS_CONTEXT) || this.#fitsContext(placed, part.entry(ownId), start, end, pending);
  }

  #fitsContext(
    placed: PlacedPart,
    { near, unless }: Entry,
    start: number,
    end: number,
    pending: number,
  ): boolean | undefined {
    const holds = (condition: Condition): boolean | undefined =>
      this.#isNear(placed, condition, start, end, pending);
    const needed = conditionsOf(near).map(holds);
    const barred = conditionsOf(unless).map(holds);
    if (needed.includes(false) || barred.includes(true)) return false;
    return needed.includes(undefined) || barred.includes(undefined) ? undefined : true;
  }

  #isNear(
    { context, layer }: PlacedPart,
    { any, within }: Condition,
    start: number,
    end: number,
    pending: number,
  ): boolean | undefined {
    let before = -Infinity;
    let after = Infinity;
    for (const { index } of context) {
      const sightings = this.#sightings[index];
      for (const phrase of sightings ? any.map(keyOf) : []) {
        before = Math.max(before, sightings.markBefore(phrase, start));
        after = Math.min(after, sightings.startAfter(phrase, end));
      }
    }
    const isInReach = (position: number): boolean =>
      position < Infinity &&
      (position <= end || this.#markAt(layer, position) - this.#markAt(layer, end) <= within);
    if ((before > -Infinity && this.#markAt(layer, start) - before <= within) || isInReach(after))
      return true;
    return isInReach(pending) ? undefined : false;
  }

  #markAt(layer: Layer, position: number): number {
    return this.#distancesIn(layer)?.markAt(position) ?? position;
  }

  #distancesIn(layer: Layer): Distances | undefined {
    const { folds } = layer;
    if (!folds) return undefined;
    this.#distances ??= new Map();
    if (!this.#distances.has(layer))
      this.#distances.set(layer, new Distances(this.history, folds.passesOver));
    return this.#distances.get(layer);
  }

  #sightingsOf({ index }: PlacedPart): Sightings {
    this.#sightings[index] ??= new Sightings();
    return this.#sightings[index];
  }
}
