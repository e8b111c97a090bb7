/** An id and a reference. */
const SLOT_BYTES = 12;
const FIRST_SLOTS = 64;

/**
 * The values of recently matched keywords, by id, one to a slot. It starts small and grows with use, so a large
 * dictionary that seldom matches pays little. No keyword has id 0, which marks a vacant slot.
 */
export class IdCache<Value> {
  readonly #make: (id: number) => Value;
  readonly #weigh: (value: Value) => number;
  readonly #maxSlots: number;
  #ids = new Int32Array(1);
  #values: (Value | undefined)[] = [undefined];
  #mask = 0;
  #missesBeforeGrowing = 0;
  #valueBytes = 0;

  constructor(maxSlots: number, make: (id: number) => Value, weigh: (value: Value) => number) {
    this.#maxSlots = maxSlots;
    this.#make = make;
    this.#weigh = weigh;
  }

  get memoryBytes(): number {
    return this.#ids.length * SLOT_BYTES + this.#valueBytes;
  }

  get(id: number): Value {
    const slot = id & this.#mask;
    return this.#ids[slot] === id ? (this.#values[slot] as Value) : this.#miss(id);
  }

  #miss(id: number): Value {
    if (this.#ids.length < this.#maxSlots && this.#missesBeforeGrowing-- === 0) this.#grow();
    const value = this.#make(id);
    const slot = id & this.#mask;
    if (this.#ids[slot] !== 0) this.#valueBytes -= this.#weigh(this.#values[slot] as Value);
    this.#valueBytes += this.#weigh(value);
    this.#ids[slot] = id;
    this.#values[slot] = value;
    return value;
  }

  /** Ids that had slots of their own still have, so no value is lost. */
  #grow(): void {
    const ids = this.#ids;
    const values = this.#values;
    const slots = Math.min(Math.max(ids.length * 4, FIRST_SLOTS), this.#maxSlots);
    this.#ids = new Int32Array(slots);
    this.#values = new Array<Value | undefined>(slots).fill(undefined);
    this.#mask = slots - 1;
    this.#missesBeforeGrowing = slots >> 1;
    for (let slot = 0; slot < ids.length; slot++) {
      if (ids[slot] === 0) continue;
      this.#ids[ids[slot] & this.#mask] = ids[slot];
      this.#values[ids[slot] & this.#mask] = values[slot];
    }
  }
}
