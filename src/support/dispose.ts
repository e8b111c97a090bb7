/**
 * The key of the method that `await using` calls. Where the runtime lacks the symbol, a method keyed by it would be
 * named "undefined". The stand-in is the one that esbuild and Babel look for when they compile `await using`.
 */
export const ASYNC_DISPOSE: typeof Symbol.asyncDispose =
  Symbol.asyncDispose ?? Symbol.for('Symbol.asyncDispose');
