// The browser's own store, for what is too large for `localStorage`.
import { type IDBPDatabase, openDB } from 'idb';

export const RECORDS = 'records';
export const BY_LOG = 'log';
export const FILES = 'files';

let database: Promise<IDBPDatabase> | undefined;

export function openDatabase(): Promise<IDBPDatabase> {
  database ??= openDB('acor-console', 1, {
    upgrade(created) {
      created.createObjectStore(RECORDS, { autoIncrement: true }).createIndex(BY_LOG, 'log');
      created.createObjectStore(FILES);
    },
  });
  return database;
}
