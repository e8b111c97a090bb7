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

/** What the library said of a failure, for a client to act on. */
export interface FailureDetails {
  code?: AcorErrorCode;
  /** The entry at fault: its place in its list, and its keyword or pattern. */
  index?: number;
  keyword?: string;
  /** Where in the pattern. */
  position?: number;
  /** The field of the policy. */
  path?: string;
}

export class RequestError extends Error {
  constructor(
    readonly failure: Failure,
    message: string,
    readonly details: FailureDetails = {},
  ) {
    super(message);
  }

  /** Whatever `failures` does not list is INTERNAL. */
  static from(error: unknown, failures: FailuresByCode = {}): RequestError {
    if (error instanceof RequestError) return error;
    if (!(error instanceof AcorError))
      return new RequestError('INTERNAL', error instanceof Error ? error.message : String(error));
    const { code, index, keyword, position, path }: FailureDetails = error;
    const details = { code, index, keyword, position, path };
    return new RequestError(failures[error.code] ?? 'INTERNAL', error.message, details);
  }
}

/** For `catch` around a call whose arguments all came from the request. The library reports misuse with these two. */
export function blameRequest(error: unknown): never {
  const isMisuse = error instanceof TypeError || error instanceof RangeError;
  throw isMisuse ? new RequestError('INVALID_ARGUMENT', error.message) : error;
}
