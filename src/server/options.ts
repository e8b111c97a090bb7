import type { Dictionary } from '../api/dictionary.js';
import type { Collection } from '../legacy.js';
import type { Matcher } from '../runtime/matcher/matcher.js';
import { type OptionNames, requireInteger } from '../support/options.js';

/** What a server answers from. It stays the caller's to close. */
export type ServerSource =
  | { dictionary: Dictionary; collection?: never; matcher?: never }
  | { collection: Collection; dictionary?: never; matcher?: never }
  | { matcher: Matcher; dictionary?: never; collection?: never };

export type ServerOptions = ServerSource & {
  /** Every request but a health check must carry `Authorization: Bearer <token>`. */
  token?: string;
  /** Refuses writes. Default false. */
  readOnly?: boolean;
  /** The largest request. Default 1 MiB over HTTP and 4 MiB over gRPC. */
  maxBodyBytes?: number;
  /** How long a request may wait for the store. Default 60,000. */
  timeoutMs?: number;
};

export type HandlerOptions = ServerOptions & {
  /** Web origins, such as `https://app.example`, whose pages may use the server. Default none. */
  allowedOrigins?: readonly string[];
};

/** The HTTP server's, which the gRPC server takes too, so that one object can set up both. */
export const SERVER_OPTIONS: OptionNames<HandlerOptions> = {
  dictionary: true,
  collection: true,
  matcher: true,
  token: true,
  readOnly: true,
  maxBodyBytes: true,
  timeoutMs: true,
  allowedOrigins: true,
};

const INT32_MAX = 2 ** 31 - 1;
/** What a header can carry unchanged. */
const TOKEN = /^[\x21-\x7e]+$/;

export function requireToken(token: string | undefined, name: string): string | undefined {
  if (token === undefined || (typeof token === 'string' && TOKEN.test(token))) return token;
  throw new TypeError(`${name} must be one or more printable ASCII characters, with no space`);
}

export function requireOrigins(origins: readonly string[], name: string): string[] {
  const isOrigin = (origin: string) => URL.canParse(origin) && new URL(origin).origin === origin;
  if (Array.isArray(origins) && origins.every(isOrigin)) return [...origins];
  throw new TypeError(`${name} takes origins such as https://app.example, with no path`);
}

export function requirePositive(name: string, value: number): number {
  return requireInteger(name, value, 1, INT32_MAX);
}
