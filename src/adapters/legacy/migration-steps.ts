// The atomic steps of a migration from V1 to V2. The order in which they are taken is in src/api.

import { nanosecondTime } from '../../format/legacy-trie.js';
import { AcorError } from '../../support/errors.js';
import type { Argument, CallOptions, ScriptCall } from '../redis/transport.js';
import { BEGIN_MIGRATION, END_MIGRATION, type ScriptAnswer, STAGE, SWAP, SWEEP } from './scripts.js';
import type { LegacySession } from './session.js';

export const V2_HASHES = ['trie', 'outputs', 'nodes'] as const;
export type V2Hash = (typeof V2_HASHES)[number];
export type Field = [name: string, value: string];

export interface Swap {
  /** The number of fields staged in each of `V2_HASHES`. */
  stagedSizes: number[];
  /** The sizes of V1's `keyword` and `prefix` as they were read. */
  sourceSizes: number[];
  /** V1's keys to delete, if any. */
  obsoleteKeys: string[];
}

const LOCK_SECONDS = 300;

export class MigrationSteps {
  /** V2's first version, which also names the temporary keys. */
  readonly version = String(nanosecondTime());
  readonly #session: LegacySession;
  readonly #token: string;

  /** Go only tests whether the lock exists, so its value is free to name the owner: `token`. */
  constructor(session: LegacySession, token: string) {
    this.#session = session;
    this.#token = token;
  }

  /** Takes the lock. It cannot be aborted, or over HTTP the release could overtake it. */
  begin(): Promise<void> {
    const { v1, v2 } = this.#session.keys;
    return this.#step(this.#call(BEGIN_MIGRATION, [v2.trie, v1.prefix]), {});
  }

  renew(options: CallOptions): Promise<void> {
    return this.#step(this.#call(STAGE), options);
  }

  stage(hash: V2Hash, fields: Field[], options: CallOptions): Promise<void> {
    const placeInKeys = V2_HASHES.indexOf(hash) + 2;
    return this.#step(this.#call(STAGE, [], [placeInKeys, ...fields.flat()]), options);
  }

  async swap({ stagedSizes, sourceSizes, obsoleteKeys }: Swap, options: CallOptions): Promise<void> {
    const { v1, v2 } = this.#session.keys;
    const keys = [v2.trie, v2.outputs, v2.nodes, v1.keyword, v1.prefix, ...obsoleteKeys];
    this.#require(
      await this.#session.commit(this.#call(SWAP, keys, [...stagedSizes, ...sourceSizes]), options),
    );
  }

  /** Deletes more of V1's keys, after the swap. Nothing reads them by then, but nothing else could find them. */
  async sweep(keys: string[]): Promise<void> {
    await this.#step(this.#call(SWEEP, keys), {}).catch((cause) => {
      const message = `The migration of ${this.#session.describe()} is complete, but some of V1's output and node keys remain`;
      throw new AcorError('UNAVAILABLE', message, { cause });
    });
  }

  /** Deletes what is still staged, and the lock if it is still ours. */
  end(): Promise<void> {
    return this.#step(this.#call(END_MIGRATION), {});
  }

  #call(script: string, keys: string[] = [], args: Argument[] = []): ScriptCall {
    const { migrationLock, v2 } = this.#session.keys;
    const staged = V2_HASHES.map((hash) => `${v2[hash]}:tmp:${this.version}`);
    return { script, keys: [migrationLock, ...staged, ...keys], args: [this.#token, LOCK_SECONDS, ...args] };
  }

  async #step(call: ScriptCall, options: CallOptions): Promise<void> {
    this.#require(await this.#session.run(call, options));
  }

  #require(answer: ScriptAnswer): void {
    const collection = this.#session.describe();
    switch (answer) {
      case 'done':
        return;
      case 'locked':
        throw this.#session.beingMigrated();
      case 'missing':
        throw this.#session.notFound();
      case 'is-v2':
        throw new AcorError(
          'SCHEMA',
          `Cannot migrate: ${collection} is already V2. If Go ACOR left an empty V2 in front of V1's keys, roll back first`,
        );
      case 'conflict':
        throw new AcorError(
          'CONFLICT',
          `V1 of ${collection} changed during the migration; stop its writers and run it again`,
        );
      default:
        throw new AcorError(
          'LEASE_EXPIRED',
          `The migration of ${collection} lost its lock or its staged keys; run it again`,
        );
    }
  }
}
