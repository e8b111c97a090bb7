import { memoryStore } from 'acor-wasm';
import { publishLists } from './lists.js';
import { openModeration } from './moderation.js';
import { createChat } from './server.js';

const store = memoryStore(); // or ioredisStore(redis), which the console and other services can share
await publishLists(store);
const server = createChat(await openModeration(store), (held) => console.log('For review:', held));
server.listen(process.env.PORT ?? 3000, '127.0.0.1', () => {
  console.log(`Listening on http://127.0.0.1:${server.address().port}`);
});
