// What a cursor did on one chunk of a text, kept so that another thread can play it back to a search.
import type { Cursor, Scan } from '../engine/cursor.js';
import { MATCH_FIELDS } from '../engine/interface.generated.js';
import { MatchList } from '../engine/match-list.js';
import type { WindowSource } from '../engine/wasm/text-window.js';
import type { RivalOrder } from '../folds/folded-cursor.js';
import { ID_MASK } from '../search/boundaries.js';

/** A cursor after one read. `count` is of all the occurrences so far. */
type Step = [position: number, settledEnd: number, pendingStart: number, count: number];

/** Positions count from the start of the chunk's text. The first step is the end of the overlap. */
export interface Recording {
  steps: Step[];
  fields: Int32Array;
}

export interface ChunkTask {
  wordEdges: number;
  /** The text before this belongs to the chunk before. */
  overlap: number;
  isLast: boolean;
}

/** A cursor that is taken up in the middle of a text has seen all that it looks back at after this many units. */
export const WARM_UP_UNITS = 512;

export function record(
  scan: Scan,
  text: string | Uint16Array,
  { wordEdges, overlap, isLast }: ChunkTask,
): Recording {
  const cursor = scan.open(wordEdges);
  const { found } = cursor;
  const all = new MatchList();
  const step = (): Step => [cursor.position, cursor.settledEnd, cursor.pendingStart(0), all.count];
  let at = 0;
  while (at < overlap) at = cursor.read(text, at, false, overlap);
  const steps = [step()];
  while (at < text.length) {
    at = cursor.read(text, at, isLast);
    for (let i = 0; i < found.count; i++) all.push(found.start(i), found.end(i), found.id(i));
    steps.push(step());
  }
  cursor.close();
  return { steps, fields: all.fields };
}

export class Playback implements Cursor {
  readonly found = new MatchList();
  position = 0;
  settledEnd = 0;
  #pendingStart = 0;
  #recording!: Recording;
  #origin = 0;
  #step = 0;
  readonly #compareRivals: RivalOrder | undefined;

  constructor(compareRivals: RivalOrder | undefined) {
    this.#compareRivals = compareRivals;
  }

  /**
   * Call once the chunk before has been played. False if the cursor that began at `origin` may have missed something
   * that one from the start of the text would find.
   */
  load(recording: Recording, origin: number): boolean {
    const [, settledEnd, pendingStart] = recording.steps[0];
    this.#recording = recording;
    this.#origin = origin;
    this.#step = 0;
    const isInStep = origin + settledEnd === this.settledEnd && origin + pendingStart === this.#pendingStart;
    return isInStep && (origin === 0 || pendingStart >= WARM_UP_UNITS);
  }

  /** Without `to`, it plays one step. */
  read(text: WindowSource, _from: number, _isLast: boolean, to?: number): number {
    const { steps, fields } = this.#recording;
    const origin = this.#origin;
    const first = steps[this.#step][3];
    this.position = to ?? origin + steps[this.#step + 1][0];
    while (this.#step + 1 < steps.length && origin + steps[this.#step + 1][0] <= this.position) this.#step++;
    const [, settledEnd, pendingStart, count] = steps[this.#step];
    this.settledEnd = origin + settledEnd;
    this.#pendingStart = origin + pendingStart;
    Object.assign(this.found, {
      fields: fields.subarray(first * MATCH_FIELDS),
      count: count - first,
      origin,
    });
    if (this.#compareRivals) this.#orderRivals(text as string, this.#compareRivals);
    return this.position;
  }

  pendingStart(notBefore: number): number {
    return Math.min(Math.max(this.#pendingStart, notBefore), this.position);
  }

  close(): void {}

  #orderRivals(text: string, compare: RivalOrder): void {
    const { found } = this;
    const isBefore = (a: number, b: number): boolean =>
      found.end(a) === found.end(b) &&
      found.length(a) === found.length(b) &&
      compare(found.id(a) & ID_MASK, found.id(b) & ID_MASK, text.slice(found.start(a), found.end(a))) < 0;
    for (let i = 1; i < found.count; i++)
      for (let at = i; at > 0 && isBefore(at, at - 1); at--) found.swap(at, at - 1);
  }
}
