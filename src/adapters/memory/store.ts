import type { Store } from '../store.js';
import { MemoryCollection } from './dictionary.js';

/**
 * Collections in this process's memory, with every guarantee of the Redis stores and no server.
 * Dictionaries that open the same name on the same store share it, and follow each other's writes.
 * It needs no pruning: versions that are neither active nor leased are dropped once they take up room.
 */
export function memoryStore(): Store {
  const collections = new Map<string, MemoryCollection>();
  const open = (name: string): MemoryCollection => {
    const collection = collections.get(name) ?? new MemoryCollection();
    collections.set(name, collection);
    return collection;
  };
  return { reader: open, writer: open };
}
