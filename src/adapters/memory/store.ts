import type { Store } from '../store.js';
import { MemoryDictionary } from './dictionary.js';

/**
 * Dictionaries in this process's memory, with every guarantee of the Redis stores and no server.
 * Dictionaries that open the same name on the same store share it, and follow each other's writes.
 * It needs no pruning: once old versions take up room, all but the leased and the newest are dropped.
 */
export function memoryStore(): Store {
  const dictionaries = new Map<string, MemoryDictionary>();
  const open = (name: string): MemoryDictionary => {
    const dictionary = dictionaries.get(name) ?? new MemoryDictionary();
    dictionaries.set(name, dictionary);
    return dictionary;
  };
  return {
    reader: open,
    writer: open,
    list: async () =>
      [...dictionaries].flatMap(([name, { listed }]) => (listed ? [{ name, ...listed }] : [])),
  };
}
