import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { memoryStore } from '../../dist/index.js';
import { publishLists } from '../../examples/chat/lists.js';
import { openModeration } from '../../examples/chat/moderation.js';
import { createChat } from '../../examples/chat/server.js';
import { open } from '../dictionary/helpers.js';
import { waitUntil } from '../support/wait.js';

async function start() {
  const [store, held] = [memoryStore(), []];
  await publishLists(store);
  const moderate = await openModeration(store);
  const server = createChat(moderate, (message) => held.push(message)).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const call = (room, init) => fetch(`http://127.0.0.1:${server.address().port}/${room}`, init);
  const post = async (room, body) => {
    const response = await call(room, { method: 'POST', body });
    return (await response.json()).action ?? response.status;
  };
  return { store, held, moderate, post, read: async (room) => (await call(room)).json() };
}

test('the verdict follows the channel and the tenant', async () => {
  const { held, post, read } = await start();
  for (const [room, text, answer] of [
    ['arcade/general', 'd4rn this aimbot', 'mask'],
    ['arcade/general', 'FREE  robux', 'block'],
    ['arcade/general', 'meet me about crypto', 'pass'],
    ['arcade/adults', 'darn', 'pass'],
    ['bakery/general', 'aimbot', 'pass'],
    ['bakery/kids', 'meet me outside', 'review'],
    ['bakery/general', 'darn '.repeat(3000), 'mask'],
    ['bakery/general', `${'darn '.repeat(3000)}free nitro`, 'block'],
    ['bakery/general', 'a'.repeat(20_000), 413],
    ['nobody/general', 'hello', 404],
  ]) {
    expect([room, await post(room, text)]).toEqual([room, answer]);
  }
  expect(await read('arcade/general')).toEqual(['**** this ******', 'meet me about crypto']);
  expect(await read('bakery/kids')).toEqual([]);
  expect(held).toEqual([{ tenant: 'bakery', channel: 'kids', text: 'meet me outside' }]);
});

test('an editor sees what the trial rule would have done, and turns it on while the service runs', async () => {
  const { store, moderate, post } = await start();
  const editor = await open(store, { name: 'chat' });
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  expect((await moderate('bakery', 'general', 'buy crypt0')).action).toBe('pass');
  await vi.advanceTimersByTimeAsync(10_000);
  vi.useRealTimers();
  expect((await editor.hits({ rule: 'trial' })).entries).toMatchObject([
    { entry: { keyword: 'crypto' }, count: 1 },
  ]);

  const rules = editor.policy.rules.map((rule) =>
    rule.name === 'trial' ? { ...rule, action: 'block' } : rule,
  );
  await editor.update({ policy: { ...editor.policy, rules } });
  await waitUntil(async () => (await post('bakery/general', 'buy crypt0')) === 'block');
});

test('its moderation code is under ten lines', () => {
  const code = readFileSync(new URL('../../examples/chat/moderation.js', import.meta.url), 'utf8');
  expect(code.trim().split('\n').length).toBeLessThan(10);
});
