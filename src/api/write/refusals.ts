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

/** A write that was asked to let a prune or another write go first. It never reaches a caller. */
export class OutOfTurnError extends AcorError {
  constructor() {
    super('MAINTENANCE', 'Another client has the next turn');
  }
}

export class WriterInTheWayError extends AcorError {
  constructor() {
    super('MAINTENANCE', 'A write is in progress, or its process died and its lease has yet to expire');
  }
}

export function foreignVersion(version: string): AcorError {
  return new AcorError('INVALID_VERSION', `Version ${version} belongs to another collection`);
}

export function versionGone(version: string): AcorError {
  return new AcorError('NOT_FOUND', `Version ${version} is gone: it was pruned, or was never committed`);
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
      return new WriterInTheWayError();
    case 'turn':
      return new OutOfTurnError();
    case 'pruned':
      return versionGone(refusal.version);
    case 'unscannable':
      return new AcorError('UNAVAILABLE', 'Deleting a dictionary needs SCAN, which the store refuses');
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
