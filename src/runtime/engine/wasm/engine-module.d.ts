/** Resolved by the `imports` conditions in package.json to the loader that the platform allows. */
declare module '#engine-module' {
  export function loadEngineModule(): WebAssembly.Module;
  export function loadFoldModule(): WebAssembly.Module;
}
