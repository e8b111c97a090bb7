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
  /** `path` names the field at fault. */
  | 'INVALID_POLICY'
  | 'CORRUPT'
  /** A later release wrote what this one was asked to read. */
  | 'NEWER_FORMAT'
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
  position?: number;
  path?: string;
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
  /** With `INVALID_KEYWORD`, for a pattern that does not compile: the offset of the fault in its source. */
  declare readonly position?: number;
  /** With `INVALID_POLICY`: the field at fault, such as `rules[2].action`. */
  declare readonly path?: string;

  constructor(code: AcorErrorCode, message: string, { cause, ...details }: AcorErrorDetails = {}) {
    super(message, cause === undefined ? undefined : { cause });
    this.code = code;
    Object.assign(this, details);
  }
}

/** `what` is the start of a sentence, such as "the snapshot file has format 9". */
export function newerFormat(what: string): AcorError {
  return new AcorError('NEWER_FORMAT', `${what}, which this release cannot read: upgrade acor-wasm`);
}
