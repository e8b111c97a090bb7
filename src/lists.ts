export { mergeEntry } from './lists/entries/merge.js';
export type { ListFormat, ReadListOptions } from './lists/options.js';
export { readPolicy } from './lists/policy.js';
export { ListError, type ListFix, type ListProblem } from './lists/problems.js';
export { type List, readList } from './lists/read.js';
export { type WriteListOptions, writeList } from './lists/write.js';
