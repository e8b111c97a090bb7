/** The keys of one object, once edited. Two that were different stay different, or a parser would keep only one. */
export class UniqueKeys {
  readonly #givenTo = new Map<string, string>();
  /** For each edited key, the last number that was added to it. */
  readonly #counts = new Map<string, number>();

  /** `edited`, or else `edited (2)` and so on. */
  claim(key: string, edited: string): string {
    let free = edited;
    while ((this.#givenTo.get(free) ?? key) !== key) {
      const count = (this.#counts.get(edited) ?? 1) + 1;
      this.#counts.set(edited, count);
      free = `${edited} (${count})`;
    }
    this.#givenTo.set(free, key);
    return free;
  }
}
