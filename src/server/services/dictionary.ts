// The V3 service: of a dictionary, of a pool of them, or of a fixed matcher, which can only be searched.
import type { Dictionary } from '../../api/dictionary.js';
import type { Matcher } from '../../runtime/matcher/matcher.js';
import type { ServerOptions } from '../options.js';
import { blameRequest, type FailuresByCode, RequestError } from '../request-error.js';
import { contentOperations } from './contents.js';
import type { Filters } from './filter.js';
import { healthOf, isDictionary, problemOf, refreshProblemOf, versionsOf } from './health.js';
import { historyOperations } from './history.js';
import { poolOperations } from './pool.js';
import { SEARCH_OPERATIONS } from './searches.js';
import { bindOperations, type Health, type Io, type OperationOn, type Service } from './service.js';
import { VERDICT_OPERATIONS } from './verdicts.js';
import { WRITE_OPERATIONS } from './writes.js';

const FAILURES: FailuresByCode = {
  CONFLICT: 'ABORTED',
  MAINTENANCE: 'UNAVAILABLE',
  CLOSED: 'UNAVAILABLE',
  NOT_READY: 'UNAVAILABLE',
  NOT_FOUND: 'NOT_FOUND',
  READ_ONLY: 'PERMISSION_DENIED',
  CASE_POLICY: 'ABORTED',
  INVALID_CURSOR: 'INVALID_ARGUMENT',
  INVALID_VERSION: 'INVALID_ARGUMENT',
  INVALID_KEYWORD: 'INVALID_ARGUMENT',
  INVALID_POLICY: 'INVALID_ARGUMENT',
  INPUT_LIMIT: 'INVALID_ARGUMENT',
  WORK_LIMIT: 'INVALID_ARGUMENT',
  MATCH_LIMIT: 'INVALID_ARGUMENT',
  OUTPUT_LIMIT: 'INVALID_ARGUMENT',
};

type Source = Dictionary | Matcher;

export function dictionaryService(options: ServerOptions, filters: Filters): Service {
  const { dictionary, matcher, pool, allow, allowEmpty } = options;
  const own = dictionary ?? matcher;
  const ownName = own ? dictionary?.name : 'default';
  const open = async (name: string | undefined, io: Io): Promise<Source> => {
    if (!pool || (own && (name === undefined || name === dictionary?.name))) return own as Source;
    return pool.get(name ?? (ownName as string), io).catch(blameRequest);
  };
  const statusOf = (source: Source | undefined, problem?: string): Health => {
    // An empty list of allowed phrases lets nothing through.
    const ofAllowed = isDictionary(allow) ? problemOf(allow, true) : undefined;
    const reason =
      (isDictionary(source) ? problemOf(source, allowEmpty) : undefined) ??
      (ofAllowed && `allowed phrases: ${ofAllowed}`) ??
      problem;
    return { ...healthOf(reason), ...(source && versionsOf(source)) };
  };
  const status: OperationOn<Source> = {
    rpc: 'Status',
    path: '/v1/status',
    method: 'GET',
    access: 'memory',
    run: (source) => statusOf(source),
  };
  const inStore = [...WRITE_OPERATIONS, ...historyOperations(filters.ceilings)];
  return {
    failures: FAILURES,
    hasPool: pool !== undefined,
    ownName,
    canWrite: dictionary?.isWritable === true || pool?.isWritable === true,
    health: () => {
      const degraded = pool?.dictionaries().filter((one) => refreshProblemOf(one)).length;
      return statusOf(own, degraded ? `degraded dictionaries in the pool: ${degraded}` : undefined);
    },
    checkReady: async () => {
      if (!own) return;
      const filter = await filters.of(own);
      filter.searcher.contains('', filter.options);
    },
    operations: [
      ...bindOperations([status, ...contentOperations(filters.ceilings)], open),
      ...bindOperations([...SEARCH_OPERATIONS, ...VERDICT_OPERATIONS], async (name, io) =>
        filters.of(await open(name, io)),
      ),
      ...bindOperations(inStore, async (name, io) => requireDictionary(await open(name, io))),
      ...(pool ? poolOperations(pool) : []),
    ],
  };
}

function requireDictionary(source: Source): Dictionary {
  if (isDictionary(source)) return source;
  throw new RequestError('PERMISSION_DENIED', 'this server holds a fixed list of keywords');
}
