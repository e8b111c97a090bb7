// The operations on a V1 or V2 collection.
import type { Collection } from '../../legacy.js';
import type { Fields } from '../wire/fields.js';
import { ReplyRoom, stringBytes } from '../wire/reply-size.js';
import { type Filter, type Filters, tooManyMatches } from './filter.js';
import { findKeywords } from './searches.js';
import type { Io, Reply, Service } from './service.js';
import { inTurn } from './turns.js';

const BYTES_PER_POSITION = 8;

export function collectionService(collection: Collection, filters: Filters): Service {
  const search = async (io: Io, run: (filter: Filter) => Reply) => {
    const filter = await filters.of(await collection.matcher(io));
    return inTurn(() => run(filter));
  };
  const suggest = async (request: Fields, io: Io) => {
    const { ceilings } = filters;
    const keywords = await collection.suggest(request.string('input'), io);
    if (keywords.length > ceilings.maxMatches) throw tooManyMatches(ceilings.maxMatches);
    return new ReplyRoom(ceilings).takeAll(keywords, stringBytes);
  };
  return {
    failures: {
      INVALID_KEYWORD: 'INVALID_ARGUMENT',
      WORK_LIMIT: 'INVALID_ARGUMENT',
      NOT_READY: 'UNAVAILABLE',
    },
    ownName: collection.name,
    canWrite: true,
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
        fields: ['keyword'],
        access: 'write',
        run: async (request, io) => ({ count: await collection.add(request.string('keyword'), io) }),
      },
      {
        rpc: 'Remove',
        path: '/v1/remove',
        fields: ['keyword'],
        access: 'write',
        run: async (request, io) => ({ count: await collection.remove(request.string('keyword'), io) }),
      },
      {
        rpc: 'Find',
        path: '/v1/find',
        fields: ['input'],
        access: 'read',
        run: (request, io) => search(io, (filter) => findKeywords(filter, request)),
      },
      {
        rpc: 'FindIndex',
        path: '/v1/find-index',
        fields: ['input'],
        access: 'read',
        run: (request, io) =>
          search(io, (filter) => ({ matches: findStarts(filter, request.string('input')) })),
      },
      {
        rpc: 'Suggest',
        path: '/v1/suggest',
        fields: ['input'],
        access: 'read',
        run: async (request, io) => ({ matches: await suggest(request, io) }),
      },
      {
        rpc: 'SuggestIndex',
        path: '/v1/suggest-index',
        fields: ['input'],
        access: 'read',
        run: async (request, io) => ({
          matches: new Map((await suggest(request, io)).map((keyword) => [keyword, [0]])),
        }),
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

function findStarts(filter: Filter, input: string): Map<string, number[]> {
  const starts = filter.findAll((searcher, options) =>
    searcher.findIndex(input, { ...options, offsets: 'codePoint' }),
  );
  const bytesOf = ([keyword, { length }]: [string, number[]]) =>
    stringBytes(keyword) + length * BYTES_PER_POSITION;
  new ReplyRoom(filter.ceilings).takeAll([...starts], bytesOf);
  return starts;
}
