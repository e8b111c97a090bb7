import type { Dictionary } from '../api/dictionary.js';
import type { DictionaryPool } from '../api/pool/dictionary-pool.js';
import type { Collection } from '../legacy.js';
import type { Fold } from '../runtime/folds/folds.js';
import type { Matcher } from '../runtime/matcher/matcher.js';
import type { Verdict } from '../runtime/policy/verdict.js';
import type { FilterOptions, RewriteOptions } from '../runtime/types.js';
import { type OptionNames, requireInteger } from '../support/options.js';
import type { Person } from './access/people.js';

/** What a server answers from. It stays the caller's to close. */
export type ServerSource =
  | { dictionary: Dictionary; pool?: DictionaryPool; collection?: never; matcher?: never }
  | { pool: DictionaryPool; dictionary?: never; collection?: never; matcher?: never }
  | { collection: Collection; dictionary?: never; pool?: never; matcher?: never }
  | { matcher: Matcher; dictionary?: never; pool?: never; collection?: never };

/** What counts as a match, in every search that the server answers. */
export interface MatchSettings {
  /** Disguises to see through, in the keywords and in `allow`. Default none. */
  folds?: readonly Fold[];
  /** A matcher or dictionary of phrases. A match that lies wholly inside one of them is dropped. */
  allow?: FilterOptions['allow'];
  /** The boundary rule of a request that names none. Default: that of the list's policy. */
  wholeWord?: FilterOptions['wholeWord'];
  /** What a rewrite that names no choice does with overlapping matches. Default `'leftmost-longest'`. */
  overlaps?: RewriteOptions['overlaps'];
}

/** What one request may cost. No client can raise these. */
export interface Ceilings {
  /** Matches in one reply. Default 500,000. */
  maxMatches: number;
  /** Occurrences that one search looks at, before boundaries and allowed phrases drop any. Default 2,000,000. */
  maxCandidates: number;
  /** The size of a search's reply. Default 8 MiB. */
  maxReplyBytes: number;
}

/** What slow clients may cost. A fetch handler owns no connection, so its host must set such limits. */
export interface ClientLimits {
  /** How long a client may take to send a request, or to read a reply, for each 8 MiB. Default 30,000. */
  clientTimeoutMs: number;
  /** Requests and unread replies held at once. Past this, the slowest clients are cut off. Default 128 MiB. */
  maxBufferedBytes: number;
}

export interface VerdictRecord {
  readonly action: Verdict['action'];
  /** The rules that applied to any of its listed matches. */
  readonly rules: readonly string[];
}

/** A request that has been answered. It holds none of the request's text. */
export interface RequestRecord {
  readonly protocol: 'http' | 'grpc';
  /** The gRPC method's name on either protocol; or `healthz`, `readyz`, `metrics` or `unknown`. */
  readonly operation: string;
  /** The dictionary that the request named. */
  readonly dictionary?: string;
  /** The HTTP status, or the name of the gRPC one. */
  readonly status: number | string;
  readonly durationMs: number;
  /** How many matches a search replied with. */
  readonly matches?: number;
  /** One for each text of a check. */
  readonly verdicts?: readonly VerdictRecord[];
}

/** Who may do what. With none of `token`, `people` and `userHeader`, the server only searches. */
export interface AccessSettings {
  /**
   * Every request but a health check must carry `Authorization: Bearer <token>`. `undefined` is refused, so that a
   * missing secret opens nothing. `false` lets everyone write, for a host that does its own checking.
   */
  token?: string | false;
  /** Named people, each with a role and a token. Their names are the authors of their commits. */
  people?: readonly Person[];
  /** The header in which a trusted proxy names the caller. With `token`, the proxy must send that too. */
  userHeader?: string;
  /** Where a person signs out of that proxy. */
  signOutUrl?: string;
  /** Refuses writes. Default false. */
  readOnly?: boolean;
  /** Gives entries, history, hits and snapshot files to callers who may only search. Default false. */
  exposeEntries?: boolean;
}

export interface ServerSettings
  extends AccessSettings,
    MatchSettings,
    Partial<Ceilings>,
    Partial<ClientLimits> {
  /** Reports a dictionary that nobody has written to as healthy. Default false: its name may be mistyped. */
  allowEmpty?: boolean;
  /** The largest request. Default 1 MiB over HTTP and 4 MiB over gRPC. */
  maxBodyBytes?: number;
  /** The values in the requests being answered. Default 1,000,000, or one for every 8 of `maxBodyBytes`. */
  maxValues?: number;
  /** How long a request may wait for the store. Default 60,000. */
  timeoutMs?: number;
  /** Called as each request is answered. What it throws is ignored. */
  onRequest?: (request: RequestRecord) => unknown;
}

export type ServerOptions = ServerSource & ServerSettings;

export type HandlerOptions = ServerOptions & {
  /** Web origins, such as `https://app.example`, whose pages may use the server. Default none. */
  allowedOrigins?: readonly string[];
  /** Served at `/metrics`. A `Registry` of prom-client has this shape. */
  metrics?: { contentType: string; metrics(): Promise<string> };
};

/** The HTTP handler's options. The gRPC server accepts them all, so that one object can set up both. */
export const SERVER_OPTIONS: OptionNames<HandlerOptions> = {
  dictionary: true,
  pool: true,
  collection: true,
  matcher: true,
  folds: true,
  allow: true,
  wholeWord: true,
  overlaps: true,
  token: true,
  people: true,
  userHeader: true,
  signOutUrl: true,
  readOnly: true,
  allowEmpty: true,
  exposeEntries: true,
  maxBodyBytes: true,
  maxValues: true,
  timeoutMs: true,
  maxMatches: true,
  maxCandidates: true,
  maxReplyBytes: true,
  clientTimeoutMs: true,
  maxBufferedBytes: true,
  onRequest: true,
  allowedOrigins: true,
  metrics: true,
};

export const MIB = 1024 * 1024;
const INT32_MAX = 2 ** 31 - 1;

export function readCeilings(options: Partial<Ceilings>): Ceilings {
  return {
    maxMatches: requirePositive('maxMatches', options.maxMatches ?? 500_000),
    maxCandidates: requirePositive('maxCandidates', options.maxCandidates ?? 2_000_000),
    maxReplyBytes: requirePositive('maxReplyBytes', options.maxReplyBytes ?? 8 * MIB),
  };
}

export function readClientLimits(options: Partial<ClientLimits>): ClientLimits {
  return {
    clientTimeoutMs: requirePositive('clientTimeoutMs', options.clientTimeoutMs ?? 30_000),
    maxBufferedBytes: requirePositive('maxBufferedBytes', options.maxBufferedBytes ?? 128 * MIB),
  };
}

/** Enough for a body that is full of real entries. */
export function defaultMaxValues(maxBodyBytes: number): number {
  return Math.max(1_000_000, Math.ceil(maxBodyBytes / 8));
}

export function requirePositive(name: string, value: number): number {
  return requireInteger(name, value, 1, INT32_MAX);
}
