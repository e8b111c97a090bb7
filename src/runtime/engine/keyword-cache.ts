/** An id and a reference. */
const SLOT_BYTES = 12;
const STRING_HEADER_BYTES = 20;
const FIRST_SLOTS = 64;

/**
 * The strings of recently matched keywords, by id, one to a slot. It starts small and grows with use, so a
 * large dictionary that seldom matches pays little. No keyword has id 0, which marks a vacant slot.
 */
export class KeywordCache {
  readonly #spell: (id: number) => string;
  readonly #maxSlots: number;
  #ids = new Int32Array(1);
  #keywords = [''];
  #mask = 0;
  #missesBeforeGrowing = 0;

  constructor(maxSlots: number, spell: (id: number) => string) {
    this.#maxSlots = maxSlots;
    this.#spell = spell;
  }

  get memoryBytes(): number {
    let bytes = this.#ids.length * SLOT_BYTES;
    for (const keyword of this.#keywords) bytes += keyword ? STRING_HEADER_BYTES + keyword.length * 2 : 0;
    return bytes;
  }

  get(id: number): string {
    const slot = id & this.#mask;
    return this.#ids[slot] === id ? this.#keywords[slot] : this.#miss(id);
  }

  #miss(id: number): string {
    if (this.#ids.length < this.#maxSlots && this.#missesBeforeGrowing-- === 0) this.#grow();
    const keyword = this.#spell(id);
    this.#put(id, keyword);
    return keyword;
  }

  #put(id: number, keyword: string): void {
    this.#ids[id & this.#mask] = id;
    this.#keywords[id & this.#mask] = keyword;
  }

  #grow(): void {
    const ids = this.#ids;
    const keywords = this.#keywords;
    const slots = Math.min(Math.max(ids.length * 4, FIRST_SLOTS), this.#maxSlots);
    this.#ids = new Int32Array(slots);
    this.#keywords = new Array<string>(slots).fill('');
    this.#mask = slots - 1;
    this.#missesBeforeGrowing = slots >> 1;
    for (let slot = 0; slot < ids.length; slot++) if (ids[slot] !== 0) this.#put(ids[slot], keywords[slot]);
  }
}
