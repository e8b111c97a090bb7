const { createMatcher, openDictionary } = require('acor-wasm');
const { createHandler } = require('acor-wasm/server');
const { upstashStore } = require('acor-wasm/upstash');

test('a store and the server, which need fetch', async () => {
  const store = upstashStore({ url: process.env.UPSTASH_URL, token: process.env.UPSTASH_TOKEN });
  const dictionary = await openDictionary({ store, subscribe: false });
  await dictionary.update({ add: ['spam'] });
  expect(dictionary.find('Spam')).toEqual(['spam']);
  await dictionary.close();

  const handler = createHandler({ matcher: await createMatcher(['spam']) });
  const request = new Request('http://127.0.0.1/v1/versioned/find', {
    method: 'POST',
    body: '{"input":"spam"}',
  });
  expect((await (await handler(request)).json()).matches).toEqual(['spam']);
});
