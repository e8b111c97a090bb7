// The body of `/healthz` and `/v1/status`.
import type { Dictionary } from '../../api/dictionary.js';
import type { Matcher } from '../../runtime/matcher/matcher.js';
import { AcorError } from '../../support/errors.js';
import type { Health } from './service.js';

/** Not `instanceof`, which would bring the dictionary's code into a bundle that serves only a matcher. */
export function isDictionary(source: object | undefined): source is Dictionary {
  return source !== undefined && 'readVersion' in source;
}

/** Why a dictionary is degraded, in words that are safe to show without a token. */
export function problemOf(dictionary: Dictionary, allowEmpty = false): string | undefined {
  const problem = refreshProblemOf(dictionary);
  if (problem) return problem;
  const isEmptyByMistake = dictionary.isUnwritten && !(allowEmpty && dictionary.isSearchable);
  return isEmptyByMistake ? 'the dictionary has no keywords and has never been written to' : undefined;
}

/** One tenant that has yet to write says nothing of a pool's health, so this is all that counts there. */
export function refreshProblemOf(dictionary: Dictionary): string | undefined {
  const { servingVersion, lastError } = dictionary.status();
  if (!servingVersion) return 'no version is loaded';
  if (lastError instanceof AcorError && lastError.code === 'REFUSED') return 'the newest version was refused';
  return lastError && 'the last refresh failed';
}

export function healthOf(reason: string | undefined): Health {
  return { status: reason === undefined ? 'ok' : 'degraded', reason };
}

export function versionsOf(source: Dictionary | Matcher): Record<string, unknown> {
  if (!isDictionary(source)) {
    const version = source.version ?? '';
    return {
      active_version: version,
      serving_version: version,
      building: false,
      refresh_failures: 0,
      active_leases: 0,
    };
  }
  const status = source.status();
  return {
    active_version: status.activeVersion,
    serving_version: status.servingVersion,
    building: status.building,
    last_refresh_success: status.lastRefreshSuccess?.toISOString(),
    last_refresh_failure: status.lastRefreshFailure?.toISOString(),
    refresh_failures: status.refreshFailures,
    active_leases: status.activeLeases,
  };
}
