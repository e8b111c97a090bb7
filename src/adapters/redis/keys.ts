import { toUtf8 } from '../../format/stored-json.js';
import { sha256HexSync } from '../../support/sha256.js';
import type { Place } from '../store.js';

/** Gives the Redis keys for names in one place. They share a hash tag, so one command may take them all. */
export type KeyMaker = (shard: Place, ...names: string[]) => string[];

export function dictionaryKeys(name: string): KeyMaker {
  const tag = `acor-v3-${sha256HexSync(toUtf8(name))}`;
  return (shard, ...names) => {
    const prefix = shard === undefined ? `{${tag}}:` : `{${tag}-shard-${shard}}:`;
    return names.map((key) => prefix + key);
  };
}

export function eventsChannel(keys: KeyMaker): string {
  return keys(undefined, 'events')[0];
}
