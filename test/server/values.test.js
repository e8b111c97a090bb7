// Requests are counted in values before they are parsed.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { memoryStore } from '../../dist/index.js';
import { Allowance, ValueBudget } from '../../dist/server/wire/value-budget.js';
import { numbered, open } from '../dictionary/helpers.js';
import { waitUntil } from '../support/wait.js';
import { PROTOCOLS } from './clients.js';

it('counts every value and name in JSON, and nothing inside a string', () => {
  const valuesIn = (value) => {
    if (typeof value !== 'object' || value === null) return 1;
    const items = Array.isArray(value) ? value : Object.entries(value).flat();
    // An empty array or object counts as if it held one value.
    return (
      1 +
      Math.max(
        1,
        items.reduce((count, item) => count + valuesIn(item), 0),
      )
    );
  };
  const stringUnit = fc.constantFrom(...'"\\,:[{a');
  const counts = fc.property(fc.jsonValue({ stringUnit }), (value) => {
    const budget = new ValueBudget(1e6);
    new Allowance(budget).parseJson(JSON.stringify(value), 'it');
    expect(budget.held).toBe(valuesIn(value));
  });
  fc.assert(counts, { seed: 1, numRuns: 300 });
});

describe.each(PROTOCOLS)('over $protocol', ({ serve, either }) => {
  const adding = (keywords) => either({ add: keywords }, { add_keywords: keywords });

  it('refuses a request of too many values, however few its bytes', async () => {
    const dictionary = await open(memoryStore());
    const { call } = await serve({ dictionary, maxValues: 1000 });
    const many = Array(1001).fill({});
    for (const request of [
      { add: many },
      adding(numbered('k', 1001)),
      { add: [{ keyword: 'a', except: numbered('a', 1001) }] },
      { add: [{ keyword: 'a', ...either({ data: many }, { data_json: JSON.stringify(many) }) }] },
    ]) {
      expect(await call('VersionedUpdate', request)).toEqual({
        status: either(413, 'RESOURCE_EXHAUSTED'),
        body: { error: expect.stringContaining('1000 values') },
      });
    }
    expect((await call('VersionedUpdate', adding(numbered('k', 990)))).body.added).toBe(990);
    expect((await call('VersionedFind', { input: '[{",:'.repeat(5000) })).body).toEqual({ matches: [] });
  });

  it('turns away a large request while others hold the room, but no small one', async () => {
    const dictionary = await open(memoryStore());
    const update = dictionary.update.bind(dictionary);
    let resume;
    dictionary.update = async (...args) => {
      if (!resume) await new Promise((resolve) => (resume = resolve));
      return update(...args);
    };
    const { call } = await serve({ dictionary, maxValues: 1000 });
    const add = async (prefix, count) =>
      (await call('VersionedUpdate', adding(numbered(prefix, count)))).status;
    const first = add('a', 990);
    await waitUntil(() => resume);
    const OK = either(200, 'OK');
    expect([await add('b', 500), await add('c', 50)]).toEqual([either(503, 'UNAVAILABLE'), OK]);
    resume();
    expect([await first, await add('b', 500)]).toEqual([OK, OK]);
  });
});
