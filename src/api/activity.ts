import { callSafely, toError } from '../support/callbacks.js';
import type { Settings } from './settings.js';
import type { Activity } from './types.js';

type Outcome = Pick<Activity, 'changed' | 'version' | 'error'>;

/** Runs `work`, and reports its duration and outcome to `onActivity`. */
export async function observe<Result>(
  { name, onActivity }: Pick<Settings, 'name' | 'onActivity'>,
  kind: Activity['kind'],
  work: () => Promise<Result>,
  describe: (result: Result) => Omit<Outcome, 'error'>,
): Promise<Result> {
  if (!onActivity) return work();
  const startedAt = new Date();
  const started = performance.now();
  const report = (outcome: Outcome): void =>
    callSafely(onActivity, { kind, name, startedAt, durationMs: performance.now() - started, ...outcome });
  try {
    const result = await work();
    report(describe(result));
    return result;
  } catch (error) {
    report({ changed: false, error: toError(error) });
    throw error;
  }
}
