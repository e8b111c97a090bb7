// The operations on a pool's set of dictionaries.
import type { DictionaryPool } from '../../api/pool/dictionary-pool.js';
import { listDictionaries } from '../../api/upkeep/catalog.js';
import { mayUse, requireUse } from '../access/gate.js';
import { blameRequest } from '../request-error.js';
import { invalid } from '../wire/fields.js';
import type { Operation } from './service.js';

export function poolOperations(pool: DictionaryPool): Operation[] {
  return [
    {
      rpc: 'ListDictionaries',
      path: '/v1/dictionaries',
      fields: [],
      isStrict: true,
      isUnnamed: true,
      access: 'list',
      run: async (_, io, { caller }) => ({
        dictionaries: (await listDictionaries(pool.store, io)).filter(({ name }) => mayUse(caller, name)),
        read_only: caller.role !== 'publish',
      }),
    },
    {
      rpc: 'CreateDictionary',
      path: '/v1/dictionaries/create',
      fields: ['name', 'case_sensitive', 'shards'],
      isStrict: true,
      isUnnamed: true,
      access: 'write',
      run: async (request, io, { caller }) => {
        const name = request.string('name');
        requireUse(caller, name);
        if (name === '.' || name === '..')
          throw invalid('name', 'other than . and .., which no URL can carry');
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
