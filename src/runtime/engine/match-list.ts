import { END_FIELD, ID_FIELD, LENGTH_FIELD, MATCH_FIELDS } from './interface.generated.js';

const NO_FIELDS = new Int32Array(0);

/** Matches as integers, laid out as `Match` in assembly/scan/results.ts. `fields` may be the engine's memory. */
export class MatchList {
  fields: Int32Array = NO_FIELDS;
  count = 0;
  /** Ends are stored less this, so that they fit 32 bits in a stream of any length. */
  origin = 0;

  start(i: number): number {
    return this.end(i) - this.length(i);
  }

  end(i: number): number {
    return this.origin + this.fields[i * MATCH_FIELDS + END_FIELD];
  }

  length(i: number): number {
    return this.fields[i * MATCH_FIELDS + LENGTH_FIELD];
  }

  id(i: number): number {
    return this.fields[i * MATCH_FIELDS + ID_FIELD];
  }

  /** A view of the matches from number `first` on, moved by `shift`. */
  from(first: number, shift: number): MatchList {
    const view = new MatchList();
    view.fields = this.fields.subarray(first * MATCH_FIELDS);
    view.count = this.count - first;
    view.origin = this.origin + shift;
    return view;
  }

  /** Empties a list that has fields of its own. */
  clear(origin: number): void {
    this.count = 0;
    this.origin = origin;
  }

  push(start: number, end: number, id: number): void {
    const at = this.count++ * MATCH_FIELDS;
    if (at === this.fields.length) this.#grow();
    const { fields } = this;
    fields[at + END_FIELD] = end - this.origin;
    fields[at + LENGTH_FIELD] = end - start;
    fields[at + ID_FIELD] = id;
  }

  swap(i: number, j: number): void {
    const { fields } = this;
    for (let field = 0; field < MATCH_FIELDS; field++) {
      const value = fields[i * MATCH_FIELDS + field];
      fields[i * MATCH_FIELDS + field] = fields[j * MATCH_FIELDS + field];
      fields[j * MATCH_FIELDS + field] = value;
    }
  }

  #grow(): void {
    const full = this.fields;
    // The first size is small enough for V8 to keep in its own heap.
    this.fields = new Int32Array(full.length * 4 || 5 * MATCH_FIELDS);
    this.fields.set(full);
  }
}
