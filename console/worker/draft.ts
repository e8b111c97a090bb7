// The edits that are not yet published. Each remembers what its keyword held when it was made, so that it can be
// laid over any later version, and a change that someone else made to the same keyword is noticed.
import type { Entry } from 'acor-wasm';
import type { Change, Counts } from '../model.js';
import { BARE, type Contents, type Held, unhold } from './contents.js';
import { Log } from './log.js';

/** One with equal sides takes back the earlier edits of its keyword. */
export type Edit = [keyword: string, before: Held, after: Held];

export function withdrawal(keyword: string): Edit {
  return [keyword, null, null];
}

export class Draft {
  readonly #log: Log<Edit[]>;
  #edits = new Map<string, Edit>();

  constructor(name: string) {
    this.#log = new Log(`draft ${name}`);
  }

  get edits(): ReadonlyMap<string, Edit> {
    return this.#edits;
  }

  /** Reads what this tab and others have saved. */
  async catchUp(): Promise<void> {
    const { records, isAfresh } = await this.#log.readNew();
    if (records.length === 0 && !isAfresh) return;
    this.#edits = new Map(isAfresh ? [] : this.#edits);
    for (const edit of records.flat()) {
      const [keyword, before, after] = edit;
      if (before === after) this.#edits.delete(keyword);
      else this.#edits.set(keyword, edit);
    }
  }

  async save(edits: Edit[]): Promise<void> {
    if (edits.length > 0) await this.#log.append(edits);
    await this.catchUp();
  }

  async discard(): Promise<void> {
    await this.#log.deleteRead();
    await this.catchUp();
  }

  /** Forgets the edits that are live. So a publish whose reply was lost is not made twice. */
  async settle(live: Contents): Promise<void> {
    const settled = [...this.#edits.values()].filter(([keyword, , after]) => live.get(keyword) === after);
    if (settled.length === this.#edits.size) await this.discard();
    else await this.save(settled.map(([keyword]) => withdrawal(keyword)));
  }
}

/** A draft, laid over one live version. */
export class Proposal {
  readonly version: string;
  readonly live: Contents;
  readonly edits: ReadonlyMap<string, Edit>;
  readonly contents: Contents;
  readonly counts: Counts = { added: 0, removed: 0, changed: 0 };
  readonly conflicts: string[] = [];
  #sorted: string[] | undefined;

  constructor(version: string, live: Contents, edits: ReadonlyMap<string, Edit>) {
    this.version = version;
    this.live = live;
    this.edits = edits;
    this.contents = live.with(Array.from(edits.values(), ([keyword, , after]) => [keyword, after]));
    for (const keyword of edits.keys()) {
      this.counts[this.stateOf(keyword) as keyof Counts]++;
      if (this.#isConflict(keyword)) this.conflicts.push(keyword);
    }
  }

  get keywords(): readonly string[] {
    this.#sorted ??= [...this.edits.keys()].sort();
    return this.#sorted;
  }

  stateOf(keyword: string): keyof Counts | undefined {
    if (!this.edits.has(keyword)) return undefined;
    return this.live.get(keyword) === null
      ? 'added'
      : this.contents.get(keyword) === null
        ? 'removed'
        : 'changed';
  }

  changeOf(keyword: string): Change {
    const [before, after] = [this.live, this.contents].map((side) => side.entriesOf(keyword));
    return { keyword, before, after, isConflict: this.#isConflict(keyword) };
  }

  /** The edit that gives a keyword these entries. A conflict stays one until it is decided. */
  editOf(keyword: string, after: Held): Edit {
    const earlier = this.edits.get(keyword);
    return [keyword, earlier ? earlier[1] : this.live.get(keyword), after];
  }

  /** A keyword that is both removed and added ends with exactly the entries that are added. */
  toUpdate(): { add: (string | Entry)[]; remove: string[] } {
    const add: (string | Entry)[] = [];
    const remove: string[] = [];
    for (const [keyword, , after] of this.edits.values()) {
      const isNew = this.live.get(keyword) === null;
      if (!isNew) remove.push(keyword);
      add.push(...(isNew && after === BARE ? [keyword] : unhold(keyword, after)));
    }
    return { add, remove };
  }

  #isConflict(keyword: string): boolean {
    return this.edits.get(keyword)?.[1] !== this.live.get(keyword);
  }
}
