// Masks text with a published folder, which it follows. The cache lets it start without the folder.
import { openDictionary, publishedStore, webCache } from 'acor-wasm';

// Not awaited here, or a message that came meanwhile would find no listener.
const opening = openDictionary({
  store: publishedStore('../live/'),
  cache: webCache(),
  pollIntervalMs: 5000,
});

addEventListener('message', async ({ data }) => {
  try {
    postMessage({ text: (await opening).maskText(data).text });
  } catch (error) {
    postMessage({ error: error.message });
  }
});
