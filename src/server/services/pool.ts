// The operations on a pool's set of dictionaries.
import type { DictionaryPool } from '../../api/pool/dictionary-pool.js';
import { listDictionaries } from '../../api/upkeep/catalog.js';
import { blameRequest } from '../request-error.js';
import type { Operation } from './service.js';

export function poolOperations(pool: DictionaryPool, isReadOnly: boolean): Operation[] {
  return [
    {
      rpc: 'ListDictionaries',
      path: '/v1/dictionaries',
      fields: [],
      isStrict: true,
      isUnnamed: true,
      access: 'list',
      run: async (_, io) => ({ dictionaries: await listDictionaries(pool.store, io), read_only: isReadOnly }),
    },
    {
      rpc: 'CreateDictionary',
      path: '/v1/dictionaries/create',
      fields: ['name', 'case_sensitive', 'shards'],
      isStrict: true,
      isUnnamed: true,
      access: 'write',
      run: async (request, io) => {
        const name = request.string('name');
        const layout = {
          caseSensitive: request.boolean('case_sensitive') || undefined,
          shardCount: request.count('shards') || undefined,
        };
        await pool.create(name, { ...layout, ...io }).catch(blameRequest);
        const { version, size } = await pool.get(name, io);
        return { name, version, size };
      },
    },
  ];
}
