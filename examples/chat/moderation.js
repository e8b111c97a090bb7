import { combine, dictionaryPool, openDictionary } from 'acor-wasm';

export async function openModeration(store) {
  const shared = await openDictionary({ store, name: 'chat', readOnly: true, reportHits: true });
  const tenants = dictionaryPool({ store, readOnly: true, reportHits: true, allowEmpty: true });
  return async (tenant, channel, text) =>
    combine([shared, await tenants.get(`tenant:${tenant}`)]).check(text, { context: { channel } });
}
