import { recognizeAcrossCopies } from './across-copies.js';

export type AcorErrorCode =
  /** The dictionary is no longer at the expected version. */
  | 'CONFLICT'
  /** A commit was sent and its outcome is not known. `operationId` resolves it. */
  | 'COMMIT_UNKNOWN'
  | 'LEASE_EXPIRED'
  /** A prune or a migration holds the collection. */
  | 'MAINTENANCE'
  /** The stored case policy is not the one asked for. */
  | 'CASE_POLICY'
  | 'INVALID_VERSION'
  | 'INVALID_CURSOR'
  /** `keyword` and `index` say which one. */
  | 'INVALID_KEYWORD'
  | 'CORRUPT'
  | 'NOT_FOUND'
  | 'READ_ONLY'
  | 'CLOSED'
  /** The store or host could not be reached, or refused the request. */
  | 'UNAVAILABLE'
  /** The operation does not apply to the collection's schema. */
  | 'SCHEMA'
  /** No dictionary is loaded yet, or the loaded one is older than the caller allows. */
  | 'NOT_READY'
  /** A version was not allowed to replace the serving one. */
  | 'REFUSED'
  | 'INPUT_LIMIT'
  | 'WORK_LIMIT'
  | 'MATCH_LIMIT'
  | 'OUTPUT_LIMIT'
  | 'OUT_OF_MEMORY';

export interface AcorErrorDetails {
  cause?: unknown;
  operationId?: string;
  keyword?: string;
  index?: number;
}

/** Every failure that is not a misuse of the API. Misuse throws `TypeError` or `RangeError`. */
export class AcorError extends Error {
  static {
    recognizeAcrossCopies(AcorError, 'AcorError');
  }

  override readonly name = 'AcorError';
  readonly code: AcorErrorCode;
  /** With `COMMIT_UNKNOWN`: the id to give to `resolveOperation`. */
  declare readonly operationId?: string;
  /** With `INVALID_KEYWORD`: the keyword as it was given. */
  declare readonly keyword?: string;
  /** With `INVALID_KEYWORD`: its position in the input, from 0. */
  declare readonly index?: number;

  constructor(code: AcorErrorCode, message: string, { cause, ...details }: AcorErrorDetails = {}) {
    super(message, cause === undefined ? undefined : { cause });
    this.code = code;
    Object.assign(this, details);
  }
}
