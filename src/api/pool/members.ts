// The dictionaries of a pool: those within its memory budget, in order of use, and those that it has dropped.
//
// Dropping closes nothing, since a caller may be holding the dictionary. It stays live for as long as anyone does,
// and the garbage collector tells when nobody does.

import { BUCKET_COUNT } from '../../format/v3/bucket.js';
import { foldedBytesOf } from '../../runtime/folds/folded-searchers.js';
import type { Lifetime } from '../../support/lifetime.js';
import type { Dictionary } from '../dictionary.js';

/** What an open dictionary takes apart from its matcher, and for each bucket that its manifests list. Measured. */
const DICTIONARY_BYTES = 12_000;
const BUCKET_BYTES = 400;

export interface Member {
  readonly dictionary: Dictionary;
  /** Tells whether a caller has closed it. */
  readonly lifetime: Lifetime;
  /** Ends its subscription and its timers. It holds the dictionary only weakly. */
  readonly stopFollowing?: () => void;
}

export class Members {
  memoryBytes = 0;
  evictions = 0;
  readonly #maxBytes: number;
  /** The least recently used comes first. */
  readonly #kept = new Map<string, { member: Member; bytes: number }>();
  readonly #dropped = new Map<string, WeakRef<Dictionary>>();
  readonly #members = new WeakMap<Dictionary, Member>();
  readonly #collected = new FinalizationRegistry<{ name: string } & Pick<Member, 'stopFollowing'>>(
    ({ name, stopFollowing }) => {
      stopFollowing?.();
      if (!this.#dropped.get(name)?.deref()) this.#dropped.delete(name);
    },
  );

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  get size(): number {
    return this.#kept.size;
  }

  /** Those within the budget. */
  dictionaries(): Dictionary[] {
    return [...this.#kept.values()].flatMap(({ member }) =>
      member.lifetime.closed ? [] : [member.dictionary],
    );
  }

  add(member: Member): void {
    const { dictionary, stopFollowing } = member;
    this.#members.set(dictionary, member);
    this.#collected.register(dictionary, { name: dictionary.name, stopFollowing });
    this.#keep(member);
  }

  /** The open dictionary of that name, which becomes the most recently used. One that was dropped is taken back. */
  use(name: string): Dictionary | undefined {
    const dropped = this.#dropped.get(name)?.deref();
    const member = dropped ? this.#members.get(dropped) : this.#kept.get(name)?.member;
    this.#forget(name);
    if (!member || member.lifetime.closed) return undefined;
    this.#keep(member);
    return member.dictionary;
  }

  /** Counts a dictionary's memory again, and drops what no longer fits. The most recently used always stays. */
  weigh(name: string): void {
    const kept = this.#kept.get(name);
    if (!kept) return;
    const bytes = kept.member.lifetime.closed ? 0 : memoryOf(kept.member.dictionary);
    this.memoryBytes += bytes - kept.bytes;
    kept.bytes = bytes;
    while (this.memoryBytes > this.#maxBytes && this.#kept.size > 1) {
      const [[oldest, { member }]] = this.#kept;
      this.#forget(oldest);
      this.#dropped.set(oldest, new WeakRef(member.dictionary));
      this.evictions++;
    }
  }

  /** Forgets them all, and gives those that are still in memory. */
  clear(): Dictionary[] {
    const dropped = [...this.#dropped.values()].flatMap((reference) => reference.deref() ?? []);
    const all = [...this.dictionaries(), ...dropped];
    this.#kept.clear();
    this.#dropped.clear();
    this.memoryBytes = 0;
    return all;
  }

  #keep(member: Member): void {
    this.#kept.set(member.dictionary.name, { member, bytes: 0 });
    this.weigh(member.dictionary.name);
  }

  #forget(name: string): void {
    this.memoryBytes -= this.#kept.get(name)?.bytes ?? 0;
    this.#kept.delete(name);
    this.#dropped.delete(name);
  }
}

function memoryOf(dictionary: Dictionary): number {
  const matcher = dictionary.servingMatcher;
  const manifestBytes = Math.min(matcher.size, BUCKET_COUNT) * BUCKET_BYTES;
  return DICTIONARY_BYTES + manifestBytes + matcher.memoryBytes + foldedBytesOf(dictionary);
}
