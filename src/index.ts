export { AcorError, type AcorErrorCode } from './format/errors.js';
export { normalizeKeyword } from './format/keyword.js';
export { createMatcher, type Matcher, type MatcherOptions } from './runtime/matcher.js';
export type { Searcher } from './runtime/searcher.js';
export type * from './runtime/types.js';
