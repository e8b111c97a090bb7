// The operations on a V1 or V2 collection.
import type { Collection } from '../../legacy.js';
import type { Service } from './service.js';

export function collectionService(collection: Collection): Service {
  return {
    failures: { INVALID_KEYWORD: 'INVALID_ARGUMENT' },
    health: () => ({ status: 'ok' }),
    checkReady: async (io) => void (await collection.schemaVersion(io)),
    operations: [
      {
        rpc: 'Info',
        path: '/v1/info',
        method: 'GET',
        access: 'read',
        run: async (_, io) => {
          const { keywords, nodes } = await collection.info(io);
          return { keywords, nodes };
        },
      },
      {
        rpc: 'Add',
        path: '/v1/add',
        access: 'write',
        run: async (request, io) => ({ count: await collection.add(request.string('keyword'), io) }),
      },
      {
        rpc: 'Remove',
        path: '/v1/remove',
        access: 'write',
        run: async (request, io) => ({ count: await collection.remove(request.string('keyword'), io) }),
      },
      {
        rpc: 'Find',
        path: '/v1/find',
        access: 'read',
        run: async (request, io) => ({ matches: await collection.find(request.string('input'), io) }),
      },
      {
        rpc: 'FindIndex',
        path: '/v1/find-index',
        access: 'read',
        run: async (request, io) => ({
          matches: await collection.findIndex(request.string('input'), { offsets: 'codePoint', ...io }),
        }),
      },
      {
        rpc: 'Suggest',
        path: '/v1/suggest',
        access: 'read',
        run: async (request, io) => ({ matches: await collection.suggest(request.string('input'), io) }),
      },
      {
        rpc: 'SuggestIndex',
        path: '/v1/suggest-index',
        access: 'read',
        run: async (request, io) => ({ matches: await collection.suggestIndex(request.string('input'), io) }),
      },
      {
        rpc: 'Flush',
        path: '/v1/flush',
        ignoresBody: true,
        access: 'write',
        run: async (_, io) => {
          await collection.flush(io);
          return { status: 'ok' };
        },
      },
    ],
  };
}
