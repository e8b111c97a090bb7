/** Resolved by the `imports` conditions in package.json to the loader that the platform allows. */
declare module '#engine-module' {
  export function loadEngineModule(): WebAssembly.Module;
}

declare module '#folds-module' {
  export function loadFoldModule(): WebAssembly.Module;
}

declare module '#patterns-module' {
  export function loadPatternModule(): WebAssembly.Module;
}

declare module '#thread-module' {
  /** The bundle of parallel/thread.ts. Empty on the platforms that have no threads. */
  export const THREAD_PROGRAM: string;
}
