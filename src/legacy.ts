// acor-wasm/legacy: the V1 and V2 collections of Go ACOR.
export { type Collection, openCollection } from './api/legacy/collection.js';
export type {
  AddManyResult,
  BatchOptions,
  CollectionInfo,
  CollectionOptions,
  MigrationOptions,
  MigrationProgress,
  MigrationResult,
  RemoveManyResult,
} from './api/legacy/types.js';
