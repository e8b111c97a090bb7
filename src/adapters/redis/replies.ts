// Sizing the commands of the V3 protocol, and reading Redis's replies to them.
import type { RegistryEntry } from '../store.js';
import { StoreError } from '../store-error.js';
import { MAX_ARGUMENTS, type Outcome, type Reply } from './transport.js';

/** Room for a command's name, its script, and the keys and arguments that come before a list. */
const FIXED_ARGUMENTS = 16;

/** Cuts a list so that a command for each part stays within the cap. Lua's `unpack` allows twice as many. */
export function inCommandSizedParts<Item>(items: readonly Item[], argumentsEach = 1): Item[][] {
  const size = Math.floor((MAX_ARGUMENTS - FIXED_ARGUMENTS) / argumentsEach);
  return Array.from({ length: Math.ceil(items.length / size) }, (_, i) =>
    items.slice(i * size, (i + 1) * size),
  );
}

/** Redis gives a hash, or members with their scores, as one flat list. */
export function toPairs(flat: string[]): [string, string][] {
  return Array.from({ length: flat.length / 2 }, (_, i) => [flat[2 * i], flat[2 * i + 1]]);
}

export function toRegistryEntries(reply: Reply): RegistryEntry[] {
  return toPairs(reply as string[]).map(([id, time]) => ({ id, time: Number(time) }));
}

export function isDenied(outcome: Outcome): boolean {
  return outcome instanceof StoreError && outcome.reason === 'NOPERM';
}
