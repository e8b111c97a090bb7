// The service of a V3 dictionary, or of a fixed matcher, which serves as a read-only one.
import type { Dictionary } from '../../api/dictionary.js';
import type { Matcher } from '../../runtime/matcher/matcher.js';
import type { ServerSettings } from '../options.js';
import { type FailuresByCode, RequestError } from '../request-error.js';
import type { Filters } from './filter.js';
import { healthOf, isDictionary, problemOf, versionsOf } from './health.js';
import { SEARCH_OPERATIONS } from './searches.js';
import { bindOperations, type Health, type Service } from './service.js';
import { WRITE_OPERATIONS } from './writes.js';

const FAILURES: FailuresByCode = {
  CONFLICT: 'ABORTED',
  MAINTENANCE: 'UNAVAILABLE',
  CLOSED: 'UNAVAILABLE',
  NOT_READY: 'UNAVAILABLE',
  NOT_FOUND: 'NOT_FOUND',
  READ_ONLY: 'PERMISSION_DENIED',
  INVALID_VERSION: 'INVALID_ARGUMENT',
  INVALID_KEYWORD: 'INVALID_ARGUMENT',
  INPUT_LIMIT: 'INVALID_ARGUMENT',
  WORK_LIMIT: 'INVALID_ARGUMENT',
  MATCH_LIMIT: 'INVALID_ARGUMENT',
  OUTPUT_LIMIT: 'INVALID_ARGUMENT',
};

export function dictionaryService(
  source: Dictionary | Matcher,
  filters: Filters,
  { allow, allowEmpty }: ServerSettings,
): Service {
  const health = (): Health => {
    const own = isDictionary(source) ? problemOf(source, allowEmpty) : undefined;
    // An empty list of allowed phrases lets nothing through.
    const ofAllowed = isDictionary(allow) ? problemOf(allow, true) : undefined;
    return { ...healthOf(own ?? (ofAllowed && `allowed phrases: ${ofAllowed}`)), ...versionsOf(source) };
  };
  return {
    failures: FAILURES,
    health,
    checkReady: async () => {
      const { searcher, options } = await filters.of(source);
      searcher.contains('', options);
    },
    operations: [
      { rpc: 'Status', path: '/v1/status', method: 'GET', access: 'memory', run: health },
      ...bindOperations(SEARCH_OPERATIONS, () => filters.of(source)),
      ...bindOperations(WRITE_OPERATIONS, () => requireDictionary(source)),
    ],
  };
}

function requireDictionary(source: Dictionary | Matcher): Dictionary {
  if (isDictionary(source)) return source;
  throw new RequestError('PERMISSION_DENIED', 'this server holds a fixed list of keywords');
}
