// The edits that are not yet published, kept in the browser. Each remembers what its key held when it was made, so
// that it can be laid over any later version, and a change that someone else made to the same key is noticed.
import { Log } from '../log.js';
import type { Transition } from './contents.js';

/** One with equal sides takes back the earlier edits of its key. */
export type Edit = Transition;

export function withdrawal(key: string): Edit {
  return [key, null, null];
}

/** A publish that was sent. `mark` ends the edits that it holds. */
interface Attempt {
  operationId: string;
  mark: number;
}

/** The edits at one moment. It is replaced, never changed. */
export interface Edits {
  latest: ReadonlyMap<string, Edit>;
  /** For a key that was edited and then removed, the edit to which Restore returns. */
  beforeRemoval: ReadonlyMap<string, Edit>;
}

export const NO_EDITS: Edits = { latest: new Map(), beforeRemoval: new Map() };

export class Draft {
  readonly #log: Log<Edit[]>;
  readonly #attemptsName: string;
  #edits = NO_EDITS;

  constructor(name: string) {
    this.#log = new Log(`draft ${name}`);
    this.#attemptsName = `attempts ${name}`;
  }

  /** With what this tab and others have saved. It gives the same object until something changes. */
  async read(): Promise<Edits> {
    const { records, isAfresh } = await this.#log.readNew();
    if (records.length === 0 && !isAfresh) return this.#edits;
    const known = isAfresh ? NO_EDITS : this.#edits;
    const [latest, beforeRemoval] = [new Map(known.latest), new Map(known.beforeRemoval)];
    for (const edit of records.flat()) {
      const [key, before, after] = edit;
      const earlier = latest.get(key);
      if (before === after || after !== null) beforeRemoval.delete(key);
      else if (earlier && earlier[2] !== null) beforeRemoval.set(key, earlier);
      if (before === after) latest.delete(key);
      else latest.set(key, edit);
    }
    this.#edits = { latest, beforeRemoval };
    if (latest.size === 0) await this.discard();
    return this.#edits;
  }

  async save(edits: Edit[]): Promise<void> {
    if (edits.length > 0) await this.#log.append(edits);
  }

  /** Forgets the edits that were read, and leaves what another tab has saved since. */
  discard(): Promise<void> {
    return this.#log.deleteUpTo();
  }

  /** Notes that the edits read so far are about to be sent, in case the reply is lost. */
  noteAttempt(operationId: string): Promise<void> {
    return new Log<Attempt>(this.#attemptsName).append({ operationId, mark: this.#log.mark });
  }

  /** Forgets the edits of the newest attempt that took effect, and with them all attempts. */
  async settleAttempts(tookEffect: (operationId: string) => Promise<boolean>): Promise<void> {
    const attempts = new Log<Attempt>(this.#attemptsName);
    for (const { operationId, mark } of (await attempts.readNew()).records.reverse()) {
      const isEmptied = this.#edits.latest.size === 0;
      if (!isEmptied && !(await tookEffect(operationId))) continue;
      await this.#log.deleteUpTo(mark);
      return attempts.deleteUpTo();
    }
  }
}
