// A reader that cannot refresh goes on answering. If its program watches for that in no way, the console is told.
import type { Origin } from '../origin.js';

/** A pool's dictionaries all fail together, and would flood the log. */
const MIN_GAP_MS = 10_000;

const lastWarnedAtByStore = new WeakMap<object, number>();

/** Gives whether it warned. One that was held back can be asked for again at the next failure. */
export function warnOfStaleness(
  { store, settings }: Pick<Origin, 'store' | 'settings'>,
  error: Error,
): boolean {
  if (settings.onRefreshError || settings.onActivity) return false;
  const now = Date.now();
  if (Math.abs(now - (lastWarnedAtByStore.get(store) ?? Number.NEGATIVE_INFINITY)) < MIN_GAP_MS) return false;
  lastWarnedAtByStore.set(store, now);
  console.warn(
    `acor-wasm: the dictionary ${JSON.stringify(settings.name)} keeps its old version: ${error.message}`,
  );
  return true;
}
