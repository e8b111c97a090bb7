// `npm start`: a live dictionary with no server. An editor changes it, and a service follows.
import { memoryStore, openDictionary } from 'acor-wasm';

const message = 'Claim your FR33 $500: pay by gift card, 무료 배송!';
const store = memoryStore(); // or ioredisStore(redis), upstashStore(client), …

const editor = await openDictionary({ store, name: 'blocked' });
await editor.update({
  add: ['free', '무료', /\$\d+/],
  policy: {
    folds: ['moderation'],
    wholeWord: 'auto',
    rules: [{ name: 'fraud', when: { severity: { atLeast: 3 } }, action: 'block' }],
    otherwise: 'mask',
  },
});

const service = await openDictionary({ store, name: 'blocked', readOnly: true });
console.log(`${message}\n`);
showVerdict();

console.log('\nAn editor removes "free" and adds "gift card" with severity 3. The service follows.\n');
const { version } = await editor.update({
  add: [{ keyword: 'gift card', data: { severity: 3 } }],
  remove: ['free'],
});
await service.waitForVersion(version);
showVerdict();

await Promise.all([editor.close(), service.close()]);

function showVerdict() {
  const verdict = service.check(message);
  for (const { keyword, isPattern, start, end, action } of verdict.matches) {
    console.log(
      `  "${message.slice(start, end)}" ${isPattern ? `fits /${keyword}/` : `is ${keyword}`}: ${action}`,
    );
  }
  console.log(`${verdict.action}: ${verdict.text}`);
}
