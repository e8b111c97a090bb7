// A draft, laid over one live version.
import type { Change, Counts, Item, State } from '../../shared/model.js';
import { isPartKey } from '../../shared/policy.js';
import { type Contents, type Transition, updateOf } from './contents.js';
import { type Edit, type Edits, withdrawal } from './draft.js';
import { type Held, itemOf } from './held.js';

export class Proposal {
  readonly version: string;
  readonly live: Contents;
  readonly edits: Edits;
  /** The live version with the edits made. */
  readonly contents: Contents;
  readonly counts: Counts = { added: 0, removed: 0, changed: 0, policy: 0 };
  readonly conflicts: string[] = [];
  /** Keys whose edit is live already. It is kept, and counts again if the other's change is taken back. */
  readonly dormant: string[] = [];
  readonly #active = new Map<string, Edit>();
  #keys: string[] | undefined;

  constructor(version: string, live: Contents, edits: Edits) {
    this.version = version;
    this.live = live;
    this.edits = edits;
    for (const edit of edits.latest.values()) {
      const [key, before, after] = edit;
      if (live.get(key) === after) {
        this.dormant.push(key);
        continue;
      }
      this.#active.set(key, edit);
      this.counts[isPartKey(key) ? 'policy' : (this.stateOf(key) as State)]++;
      if (before !== live.get(key)) this.conflicts.push(key);
    }
    const changes = Array.from(this.#active.values(), ([key, , after]): [string, Held] => [key, after]);
    this.contents = changes.length === 0 ? live : live.with(changes);
  }

  /** The keys that it changes: conflicts first, then the policy. */
  get keys(): readonly string[] {
    if (!this.#keys) {
      const sorted = [...this.#active.keys()].sort();
      const first = new Set([...this.conflicts, ...sorted.filter(isPartKey)]);
      this.#keys = [...first, ...sorted.filter((key) => !first.has(key))];
    }
    return this.#keys;
  }

  stateOf(key: string): State | undefined {
    const edit = this.#active.get(key);
    return edit && (this.live.get(key) === null ? 'added' : edit[2] === null ? 'removed' : 'changed');
  }

  /** What a table shows for the key. For a removed one, that is what Restore would bring back. */
  shownOf(key: string): Item {
    if (this.stateOf(key) !== 'removed') return itemOf(key, this.contents.get(key));
    return itemOf(key, this.edits.beforeRemoval.get(key)?.[2] ?? this.live.get(key));
  }

  changeOf(key: string): Change {
    const [before, after] = [this.live, this.contents].map((side) => itemOf(key, side.get(key)));
    return { key, before, after, isConflict: this.#active.get(key)?.[1] !== this.live.get(key) };
  }

  /** The edit after which the key holds this. A conflict stays one until it is decided. */
  editOf(key: string, after: Held): Edit {
    const earlier = this.#active.get(key);
    if (after === this.live.get(key)) return withdrawal(key);
    return [key, earlier && earlier[1] !== after ? earlier[1] : this.live.get(key), after];
  }

  restorationOf(key: string): Edit {
    return this.edits.beforeRemoval.get(key) ?? withdrawal(key);
  }

  toUpdate(): ReturnType<typeof updateOf> & { policy?: object | null } {
    const transitions: Transition[] = [];
    for (const [key, , after] of this.#active.values()) {
      if (!isPartKey(key)) transitions.push([key, this.live.get(key), after]);
    }
    return {
      ...updateOf(transitions),
      policy: this.counts.policy ? (this.contents.policy ?? null) : undefined,
    };
  }
}
