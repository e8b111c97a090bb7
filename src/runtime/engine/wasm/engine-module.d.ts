/** Resolved by the `imports` conditions in package.json to the loader that the platform allows. */
declare module '#engine-module' {
  export default function loadEngineModule(): WebAssembly.Module;
}
