export { memoryStore } from './adapters/memory/store.js';
export type {
  CollectionHead,
  CollectionReader,
  KeyGroup,
  ReadableStore,
  Store,
} from './adapters/store.js';
export type { Dictionary } from './api/dictionary.js';
export {
  type EdgeDictionary,
  type EdgeDictionaryOptions,
  edgeDictionary,
  type RequestContext,
} from './api/edge-dictionary.js';
export type * from './api/hits/types.js';
export { openDictionary } from './api/open-dictionary.js';
export { type DictionaryPool, dictionaryPool, type PoolStatus } from './api/pool/dictionary-pool.js';
export type { DictionaryPoolOptions } from './api/pool/pool-options.js';
export {
  type PublishOptions,
  type PublishResult,
  publishDictionary,
} from './api/publish/publish-dictionary.js';
export type { PublishStorage } from './api/publish/storage.js';
export type { Snapshot } from './api/read/listing.js';
export type * from './api/read/types.js';
export {
  type PublishedStore,
  type PublishedStoreOptions,
  publishedStore,
} from './api/sources/published-store.js';
export {
  kvCache,
  r2Cache,
  type SnapshotCache,
  type WebCacheOptions,
  webCache,
} from './api/sources/snapshot-cache.js';
export type * from './api/types.js';
export {
  type DeleteOptions,
  deleteDictionary,
  type ListedDictionary,
  listDictionaries,
} from './api/upkeep/catalog.js';
export type * from './api/write/types.js';
export { normalizeKeyword } from './format/keyword.js';
export { combine } from './runtime/combine.js';
export {
  type Fold,
  foldAccents,
  foldCase,
  foldCensored,
  foldCompatibility,
  foldEmphasis,
  foldEscapes,
  foldHan,
  foldInflections,
  foldInvisibles,
  foldJoins,
  foldKana,
  foldLeet,
  foldLookAlikes,
  foldRepeats,
  foldSeparators,
  foldTypography,
  foldVowelMarks,
  moderationFolds,
  spellingFolds,
} from './runtime/folds/folds.js';
export { type FoldedSearcher, withFolds } from './runtime/folds/with-folds.js';
export { type LoadOptions, loadMatcher, loadMatcherSync } from './runtime/matcher/load-matcher.js';
export {
  createMatcher,
  createMatcherSync,
  type Matcher,
  type MatcherOptions,
  type ToBytesOptions,
} from './runtime/matcher/matcher.js';
export type { SnapshotSource } from './runtime/matcher/snapshot-input.js';
export { preload } from './runtime/on-demand.js';
export { unusedRules } from './runtime/policy/unused-rules.js';
export type { Searcher } from './runtime/searcher.js';
export type * from './runtime/types.js';
export { AcorError, type AcorErrorCode } from './support/errors.js';
