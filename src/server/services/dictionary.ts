// The operations on a V3 dictionary, and on a fixed matcher, which serves as a read-only one.
import type { Dictionary } from '../../api/dictionary.js';
import type { Receipt } from '../../api/write/types.js';
import { isId, isVersion } from '../../format/version.js';
import type { Matcher } from '../../runtime/matcher/matcher.js';
import { AcorError } from '../../support/errors.js';
import { type FailuresByCode, RequestError } from '../request-error.js';
import { type Fields, invalid } from './fields.js';
import { searchOperations } from './searches.js';
import type { Operation, Reply, Service } from './service.js';

const OPERATION_ID_LENGTH = 32;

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

export function dictionaryService(dictionary: Dictionary): Service {
  const health: Service['health'] = () => {
    const status = dictionary.status();
    return {
      status: status.servingVersion && !status.lastError ? 'ok' : 'degraded',
      active_version: status.activeVersion,
      serving_version: status.servingVersion,
      building: status.building,
      last_refresh_success: status.lastRefreshSuccess?.toISOString(),
      last_refresh_failure: status.lastRefreshFailure?.toISOString(),
      refresh_failures: status.refreshFailures,
      active_leases: status.activeLeases,
    };
  };
  return {
    failures: FAILURES,
    health,
    checkReady: () => void dictionary.contains(''),
    operations: [
      statusOperation(health),
      ...searchOperations(dictionary),
      ...storeOperations(() => dictionary),
    ],
  };
}

export function matcherService(matcher: Matcher): Service {
  const health: Service['health'] = () => ({
    status: 'ok',
    active_version: matcher.version ?? '',
    serving_version: matcher.version ?? '',
    building: false,
    refresh_failures: 0,
    active_leases: 0,
  });
  const noDictionary = (): never => {
    throw new RequestError('PERMISSION_DENIED', 'this server holds a fixed list of keywords');
  };
  return {
    failures: FAILURES,
    health,
    checkReady: () => {},
    operations: [statusOperation(health), ...searchOperations(matcher), ...storeOperations(noDictionary)],
  };
}

function statusOperation(run: () => Reply): Operation {
  return { rpc: 'Status', path: '/v1/status', method: 'GET', access: 'memory', run };
}

function storeOperations(dictionary: () => Dictionary): Operation[] {
  return [
    write('VersionedAdd', 'add', (expected, request, io) =>
      dictionary().add(expected, request.string('keyword'), io),
    ),
    write('VersionedRemove', 'remove', (expected, request, io) =>
      dictionary().remove(expected, request.string('keyword'), io),
    ),
    write('VersionedAddMany', 'add-many', (expected, request, io) =>
      dictionary().addMany(expected, request.strings('keywords') ?? [], io),
    ),
    write('VersionedRemoveMany', 'remove-many', (expected, request, io) =>
      dictionary().removeMany(expected, request.strings('keywords') ?? [], io),
    ),
    write('VersionedReplace', 'replace', (expected, request, io) => {
      const keywords = request.strings('keywords');
      if (!keywords) throw invalid('keywords', 'given; [] empties the dictionary');
      return dictionary().replace(expected, keywords, io);
    }),
    {
      rpc: 'VersionedWait',
      path: '/v1/versioned/wait',
      access: 'read',
      run: async (request, io) => {
        await dictionary().waitForVersion(request.string('version'), io);
        return { status: 'ok' };
      },
    },
    {
      rpc: 'ResolveOperation',
      path: '/v1/versioned/resolve-operation',
      access: 'read',
      run: async (request, io) => {
        const id = request.string('operation_id');
        if (id.length !== OPERATION_ID_LENGTH) throw invalid('operation_id', '32 characters long');
        const receipt = isId(id) && (await dictionary().resolveOperation(id, io));
        if (!receipt) throw new RequestError('NOT_FOUND', 'no receipt has this operation_id');
        return toWireReceipt(receipt);
      },
    },
  ];
}

function write(
  rpc: string,
  route: string,
  commit: (expected: string, request: Fields, io: { signal?: AbortSignal }) => Promise<Receipt>,
): Operation {
  const run: Operation['run'] = async (request, io) => {
    const expected = request.string('expected_version');
    try {
      return toWireReceipt(await commit(expected, request, io));
    } catch (error) {
      if (!(error instanceof AcorError)) throw error;
      if (error.code === 'INVALID_VERSION' && !isVersion(expected))
        throw invalid('expected_version', "a version, such as the status's active_version");
      if (error.code !== 'COMMIT_UNKNOWN') throw error;
      const operationId = error.operationId as string;
      const unknown = { previousVersion: '', version: '', operationId, added: 0, removed: 0 };
      return { ...toWireReceipt(unknown), outcome: 'unknown' };
    }
  };
  return { rpc, path: `/v1/versioned/${route}`, access: 'write', run };
}

function toWireReceipt({ previousVersion, version, operationId, added, removed }: Receipt): Reply {
  return { previous_version: previousVersion, version, operation_id: operationId, added, removed };
}
