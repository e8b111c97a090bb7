// `npm start`: a live dictionary with no server. One handle changes it, and another follows.
import { memoryStore, openDictionary } from 'acor-wasm';

const text = 'Claim your FREE prize: wire transfer or gift card, 무료 배송!';
const store = memoryStore();

const editor = await openDictionary({ store, name: 'blocked' });
await editor.update({ add: ['free', 'wire transfer', 'prize', '무료'] });

const filter = await openDictionary({ store, name: 'blocked', readOnly: true });
report();

const { version, added, removed } = await editor.update({ add: ['gift card'], remove: ['prize'] });
console.log(`\nA live change added ${added} keyword and removed ${removed}.\n`);
await filter.waitForVersion(version);
report();

await Promise.all([editor.close(), filter.close()]);

function report() {
  console.log(text);
  for (const { keyword, start, end } of filter.findMatches(text)) console.log(`  ${start}-${end} ${keyword}`);
  console.log(filter.maskText(text).text);
}
