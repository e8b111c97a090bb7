// acor-wasm/upstash: a store over Upstash's REST API, with web standards only.
import { redisStore } from './adapters/redis/store.js';
import type { Store } from './adapters/store.js';
import type { UpstashClient, UpstashCredentials } from './adapters/upstash/endpoint.js';
import { type UpstashOptions, upstashTransport } from './adapters/upstash/transport.js';
import { type OptionNames, requireKnownOptions } from './support/options.js';

export type { UpstashClient, UpstashCredentials, UpstashOptions };

const UPSTASH_OPTIONS: OptionNames<UpstashOptions> = { maxRequestBytes: true, timeoutMs: true };

/**
 * A store in an Upstash Redis database. Making it does no I/O, so it may stand at a Worker's global scope.
 *
 * @example upstashStore({ url: env.UPSTASH_REDIS_REST_URL, token: env.UPSTASH_REDIS_REST_TOKEN })
 * @example upstashStore(Redis.fromEnv())
 */
export function upstashStore(
  source: UpstashClient | UpstashCredentials,
  options: UpstashOptions = {},
): Store {
  requireKnownOptions(options, UPSTASH_OPTIONS);
  return redisStore(upstashTransport(source, options));
}
