// A list of records in IndexedDB that only grows at its end, so that two tabs never overwrite each other's.
import { BY_LOG, openDatabase, RECORDS } from '../shared/database.js';

export class Log<Record> {
  readonly #name: string;
  #readKeys: number[] = [];

  constructor(name: string) {
    this.#name = name;
  }

  /** The records that this tab has not read. With `isAfresh`, some that it had read are gone, and these are all. */
  async readNew(): Promise<{ records: Record[]; isAfresh: boolean }> {
    const { store } = (await openDatabase()).transaction(RECORDS);
    const keys = (await store.index(BY_LOG).getAllKeys(this.#name)) as number[];
    const isAfresh = this.#readKeys.some((key, i) => key !== keys[i]);
    const rows = await Promise.all(
      keys.slice(isAfresh ? 0 : this.#readKeys.length).map((key) => store.get(key)),
    );
    this.#readKeys = keys;
    return { records: rows.map((row) => row.record), isAfresh };
  }

  async append(record: Record): Promise<void> {
    await (await openDatabase()).add(RECORDS, { log: this.#name, record });
  }

  /** Appends a record that counts as read, unless another tab has appended one that is not. */
  async appendIfCurrent(record: Record): Promise<boolean> {
    const { store, done } = (await openDatabase()).transaction(RECORDS, 'readwrite');
    if ((await store.index(BY_LOG).count(this.#name)) !== this.#readKeys.length) return false;
    const [key] = await Promise.all([store.add({ log: this.#name, record }), done]);
    this.#readKeys.push(key as number);
    return true;
  }

  /** Names the last record that was read. Later ones have higher marks. */
  get mark(): number {
    return this.#readKeys.at(-1) ?? 0;
  }

  /** Leaves what was appended after the mark, or has not been read. */
  async deleteUpTo(mark = this.mark): Promise<void> {
    const { store, done } = (await openDatabase()).transaction(RECORDS, 'readwrite');
    await Promise.all([...this.#readKeys.filter((key) => key <= mark).map((key) => store.delete(key)), done]);
  }
}
