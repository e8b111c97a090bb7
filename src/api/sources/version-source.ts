// What a Refresher needs from wherever versions come from: read the pointer, and load what it names.

import type { Generation } from '../../format/v3/manifest.js';
import type { Matcher } from '../../runtime/matcher/matcher.js';
import { AcorError } from '../../support/errors.js';
import type { DictionaryStatus } from '../types.js';

export type LoadFacts = Pick<
  DictionaryStatus,
  | 'downloadedBuckets'
  | 'reusedBuckets'
  | 'downloadedShards'
  | 'reusedShards'
  | 'deltaKeywords'
  | 'layoutVersion'
  | 'shardCount'
>;

export interface VersionSummary {
  readonly version: string;
  /** The number of keywords and patterns. */
  readonly size: number;
  /** Unknown until the version is loaded. */
  readonly hasPolicy?: boolean;
}

export interface LoadedVersion {
  readonly version: string;
  /** Orders the versions of one dictionary. */
  readonly sequence: number;
  readonly matcher: Matcher;
  readonly facts: Partial<LoadFacts>;
  /** Its manifests, if they were read from a store. */
  readonly generation?: Generation;
  /** With nothing serving, the version that an earlier run served last. `recall` gives it. */
  readonly replaces?: VersionSummary;
  /** Call once it is serving, and never for a version that was refused. Saves it for the next start. Never rejects. */
  readonly save?: () => Promise<void>;
  /** Present while a patch slows searches. Gives the same version, built afresh. */
  readonly compact?: (signal: AbortSignal) => Promise<LoadedVersion>;
}

export interface LoadContext {
  readonly signal: AbortSignal;
  /** A version that is in memory, to reuse where the source can. */
  readonly previous: LoadedVersion | undefined;
  /** Whether searches are being served, so that the build must leave the event loop free. */
  readonly background: boolean;
  /** Says how many shards are being downloaded. */
  readonly onShards: (count: number) => void;
}

export interface Pointer {
  /** `<dictionary id>.<id>`. */
  readonly version: string;
  /** May cost a request. */
  readSequence(signal: AbortSignal): Promise<number>;
  load(context: LoadContext): Promise<LoadedVersion>;
}

export interface VersionSource {
  /** May lag. Throws `NOT_FOUND` when there is no such dictionary. Only the first call may create one. */
  locate(signal: AbortSignal): Promise<Pointer>;
  /** Present where the source can also give an answer that never lags. */
  readonly locateLatest?: (signal: AbortSignal) => Promise<Pointer>;
  /** The sequence of each version, or `undefined` for one that is not known to have been committed. */
  readSequences(versions: readonly string[], signal: AbortSignal): Promise<(number | undefined)[]>;
  /** The version that an earlier run left behind, and when it was last known to be active. */
  recall?(signal: AbortSignal): Promise<(LoadedVersion & { seenAt: number }) | undefined>;
}

/** Part of a version is not there. That is damage only if the pointer still names the version. */
export class MissingDataError extends AcorError {
  constructor(what: string) {
    super('CORRUPT', `The dictionary is damaged: ${what} is missing`);
  }
}

const failedShards = new WeakMap<object, number>();

/** Notes on which shard an error arose, for `status().failedShard`. */
export function blameShard<Failure>(error: Failure, shard: number | undefined): Failure {
  if (shard !== undefined && error instanceof Error && !failedShards.has(error))
    failedShards.set(error, shard);
  return error;
}

export function failedShardOf(error: Error): number {
  return failedShards.get(error) ?? -1;
}
