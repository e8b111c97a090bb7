import { AcorError, type AcorErrorCode } from '../support/errors.js';

/** Each way in which a request fails, by its gRPC name, with its HTTP status. */
export const HTTP_STATUS = {
  INVALID_ARGUMENT: 400,
  UNAUTHENTICATED: 401,
  PERMISSION_DENIED: 403,
  NOT_FOUND: 404,
  ABORTED: 409,
  RESOURCE_EXHAUSTED: 413,
  CANCELLED: 499,
  INTERNAL: 500,
  UNAVAILABLE: 503,
  DEADLINE_EXCEEDED: 504,
} as const;

export type Failure = keyof typeof HTTP_STATUS;
export type FailuresByCode = Partial<Record<AcorErrorCode, Failure>>;

export class RequestError extends Error {
  constructor(
    readonly failure: Failure,
    message: string,
  ) {
    super(message);
  }

  /** Whatever `failures` does not list is INTERNAL. */
  static from(error: unknown, failures: FailuresByCode = {}): RequestError {
    if (error instanceof RequestError) return error;
    const failure = error instanceof AcorError ? failures[error.code] : undefined;
    return new RequestError(failure ?? 'INTERNAL', error instanceof Error ? error.message : String(error));
  }
}

/** For `catch` around a call whose arguments all came from the request. The library reports misuse with these two. */
export function blameRequest(error: unknown): never {
  const isMisuse = error instanceof TypeError || error instanceof RangeError;
  throw isMisuse ? new RequestError('INVALID_ARGUMENT', error.message) : error;
}
