// Go ACOR's operations that change a V3 dictionary, or ask about a change.
import type { Dictionary } from '../../api/dictionary.js';
import type { Receipt } from '../../api/write/types.js';
import { isId, isVersion } from '../../format/version.js';
import { AcorError } from '../../support/errors.js';
import { RequestError } from '../request-error.js';
import { type Fields, invalid } from './fields.js';
import type { Io, OperationOn, Reply } from './service.js';

const OPERATION_ID_LENGTH = 32;

export const WRITE_OPERATIONS: OperationOn<Dictionary>[] = [
  write('VersionedAdd', 'add', (dictionary, expected, request, io) =>
    dictionary.add(expected, request.string('keyword'), io),
  ),
  write('VersionedRemove', 'remove', (dictionary, expected, request, io) =>
    dictionary.remove(expected, request.string('keyword'), io),
  ),
  write('VersionedAddMany', 'add-many', (dictionary, expected, request, io) =>
    dictionary.addMany(expected, request.strings('keywords') ?? [], io),
  ),
  write('VersionedRemoveMany', 'remove-many', (dictionary, expected, request, io) =>
    dictionary.removeMany(expected, request.strings('keywords') ?? [], io),
  ),
  write('VersionedReplace', 'replace', (dictionary, expected, request, io) => {
    const keywords = request.strings('keywords');
    if (!keywords) throw invalid('keywords', 'given; [] empties the dictionary');
    return dictionary.replace(expected, keywords, io);
  }),
  {
    rpc: 'VersionedWait',
    path: '/v1/versioned/wait',
    access: 'read',
    run: async (dictionary, request, io) => {
      await dictionary.waitForVersion(request.string('version'), io);
      return { status: 'ok' };
    },
  },
  {
    rpc: 'ResolveOperation',
    path: '/v1/versioned/resolve-operation',
    access: 'read',
    run: async (dictionary, request, io) => {
      const id = request.string('operation_id');
      if (id.length !== OPERATION_ID_LENGTH) throw invalid('operation_id', '32 characters long');
      const receipt = isId(id) && (await dictionary.resolveOperation(id, io));
      if (!receipt) throw new RequestError('NOT_FOUND', 'no receipt has this operation_id');
      return toWireReceipt(receipt);
    },
  },
];

function write(
  rpc: string,
  route: string,
  commit: (dictionary: Dictionary, expected: string, request: Fields, io: Io) => Promise<Receipt>,
): OperationOn<Dictionary> {
  const run: OperationOn<Dictionary>['run'] = async (dictionary, request, io) => {
    const expected = request.string('expected_version');
    try {
      return toWireReceipt(await commit(dictionary, expected, request, io));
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
  const fields = [route === 'add' || route === 'remove' ? 'keyword' : 'keywords', 'expected_version'];
  return { rpc, path: `/v1/versioned/${route}`, fields, access: 'write', run };
}

function toWireReceipt({ previousVersion, version, operationId, added, removed }: Receipt): Reply {
  return { previous_version: previousVersion, version, operation_id: operationId, added, removed };
}
