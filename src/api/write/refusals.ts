import { isRefusal, type Refusal } from '../../adapters/store.js';
import { corrupt } from '../../format/stored-json.js';
import { AcorError } from '../../support/errors.js';

export class ConflictError extends AcorError {
  readonly activeVersion: string;

  constructor(activeVersion: string) {
    super('CONFLICT', `The dictionary is not at the expected version: it is at ${activeVersion}`);
    this.activeVersion = activeVersion;
  }
}

/** The result of a step, or its refusal thrown as an error. */
export function accepted<Result>(result: Result | Refusal): Result {
  if (isRefusal(result)) throw toError(result);
  return result;
}

export function leaseExpired(): AcorError {
  return new AcorError('LEASE_EXPIRED', 'The lease has expired, so its version may have been pruned');
}

/** As with an expired lease, nothing was committed and the write can be made again. */
export function stagedDataLost(): AcorError {
  return new AcorError(
    'LEASE_EXPIRED',
    'The store lost what this write had staged, as a failover or an eviction can',
  );
}

function toError(refusal: Refusal): AcorError {
  switch (refusal.refused) {
    case 'conflict':
      return new ConflictError(refusal.activeVersion);
    case 'absent':
      return new AcorError('NOT_FOUND', 'The dictionary is no longer in the store');
    case 'maintenance':
      return new AcorError('MAINTENANCE', 'A prune holds the dictionary');
    case 'writer':
      return new AcorError(
        'MAINTENANCE',
        'A write is in progress, or its process died and its lease has yet to expire',
      );
    case 'fenced':
      return new AcorError(
        'MAINTENANCE',
        'A shard has seen a later prune. If none is running, run prune until it succeeds',
      );
    case 'expired':
      return leaseExpired();
    case 'unprepared':
      return stagedDataLost();
    case 'differs':
      return corrupt(`${refusal.key} holds other bytes than its name says`);
  }
}
