// The root entry's share of folds. A policy loads all of their tables on demand, and if the root named the module that
// holds them, esbuild would put them in every program's first download.
export * from './folds.js';
export * from './with-folds.js';
