// The options that each write takes.
import { isId } from '../../format/version.js';
import type { OptionNames } from '../../support/options.js';
import type { CopyOptions, PruneOptions, ReplaceOptions, UpdateOptions } from './types.js';

/** One list for every write, so that a caller can give them all the same object. */
export const WRITE_OPTIONS: OptionNames<UpdateOptions & ReplaceOptions & CopyOptions> = {
  operationId: true,
  onOperationId: true,
  onProgress: true,
  wait: true,
  maxAttempts: true,
  repair: true,
  allowEmpty: true,
  signal: true,
};

export const PRUNE_OPTIONS: OptionNames<PruneOptions> = { retainMs: true, onProgress: true, signal: true };

export function requireOperationId(operationId: string): void {
  if (!isId(operationId)) throw new TypeError('operationId must be 32 lower-case hex digits');
}
