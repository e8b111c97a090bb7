// The operations that change a V3 dictionary, or ask what became of a change.
import type { Dictionary } from '../../api/dictionary.js';
import type { WriteOptions, WriteResult } from '../../api/write/types.js';
import type { Policy } from '../../format/policy.js';
import { isId } from '../../format/version.js';
import { AcorError } from '../../support/errors.js';
import { blameRequest, RequestError } from '../request-error.js';
import { toWireReceipt } from '../wire/changes.js';
import { type Fields, invalid } from '../wire/fields.js';
import type { OperationOn } from './service.js';

const OPERATION_ID_LENGTH = 32;
const SHARED_FIELDS = ['expected_version', 'author', 'message', 'operation_id'];

const expectedOf = (request: Fields) => request.requiredVersion('expected_version');
/** The library checks it. Null clears the policy, and a missing field keeps it. */
const policyOf = (request: Fields) => request.nullable('policy') as Policy | null | undefined;

export const WRITE_OPERATIONS: OperationOn<Dictionary>[] = [
  write('VersionedAdd', 'add', ['keyword'], (dictionary, request, options) =>
    dictionary.add(expectedOf(request), request.string('keyword'), options),
  ),
  write('VersionedRemove', 'remove', ['keyword'], (dictionary, request, options) =>
    dictionary.remove(expectedOf(request), request.string('keyword'), options),
  ),
  write('VersionedAddMany', 'add-many', ['keywords'], (dictionary, request, options) =>
    dictionary.addMany(expectedOf(request), request.entries('keywords') ?? [], options),
  ),
  write('VersionedRemoveMany', 'remove-many', ['keywords'], (dictionary, request, options) =>
    dictionary.removeMany(expectedOf(request), request.entries('keywords') ?? [], options),
  ),
  write('VersionedReplace', 'replace', ['keywords', 'policy'], (dictionary, request, options) => {
    const entries = request.entries('keywords');
    if (!entries) throw invalid('keywords', 'given; [] empties the dictionary');
    return dictionary.replace(expectedOf(request), entries, { ...options, policy: policyOf(request) });
  }),
  {
    isStrict: true,
    ...write(
      'VersionedUpdate',
      'update',
      ['add', 'remove', 'replace', 'policy'],
      (dictionary, request, options) => {
        const [add, remove, replace] = ['add', 'remove', 'replace'].map((name) => request.entries(name));
        const policy = policyOf(request);
        if (!add && !remove && !replace && policy === undefined)
          throw invalid('add, remove, replace or policy', 'given');
        // A change to named keywords cannot undo another writer's change to others. A replacement can.
        const expectedVersion = replace ? expectedOf(request) : request.version('expected_version');
        return dictionary.update({ add, remove, replace, policy }, { ...options, expectedVersion });
      },
    ),
  },
  revert('VersionedRollback', 'rollback'),
  revert('VersionedUndo', 'undo'),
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

function revert(rpc: string, method: 'rollback' | 'undo'): OperationOn<Dictionary> {
  const operation = write(rpc, method, ['version'], (dictionary, request, options) =>
    dictionary[method](request.requiredVersion('version'), {
      ...options,
      expectedVersion: request.version('expected_version'),
    }),
  );
  return { ...operation, isStrict: true };
}

function write(
  rpc: string,
  route: string,
  fields: string[],
  commit: (dictionary: Dictionary, request: Fields, options: WriteOptions) => Promise<WriteResult>,
): OperationOn<Dictionary> {
  const run: OperationOn<Dictionary>['run'] = async (dictionary, request, io, caller) => {
    const [claimed, message, operationId] = ['author', 'message', 'operation_id'].map(
      (name) => request.string(name) || undefined,
    );
    const author = caller.name ?? claimed;
    try {
      return toWireReceipt(await commit(dictionary, request, { ...io, author, message, operationId }));
    } catch (error) {
      if (!(error instanceof AcorError) || error.code !== 'COMMIT_UNKNOWN') blameRequest(error);
      const unknown = { previousVersion: '', version: '', added: 0, removed: 0 };
      return {
        ...toWireReceipt({ ...unknown, operationId: error.operationId as string }),
        outcome: 'unknown',
      };
    }
  };
  const path = `/v1/versioned/${route}`;
  return { rpc, path, fields: [...fields, ...SHARED_FIELDS], access: 'write', run };
}
