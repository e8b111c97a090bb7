// What a user's program does with the installed package. It runs on Node, Deno and Bun, and prints its findings.
import { createMatcher, loadMatcher, openDictionary, publishedStore } from 'acor-wasm';
import { upstashStore } from 'acor-wasm/upstash';

const { FOLDER_URL, UPSTASH_URL, UPSTASH_TOKEN } = process.env;
const built = await createMatcher(['he', 'she', 'hers', '스팸']);
const loaded = await loadMatcher(new Response(await built.toBytes()));
const longText = `${'.'.repeat(3_000_000)} Ushers`;

const published = await openDictionary({ store: publishedStore(FOLDER_URL) });
await published.refresh();
const stored = await openDictionary({ store: upstashStore({ url: UPSTASH_URL, token: UPSTASH_TOKEN }) });
await stored.update({ add: ['eggs'] });

console.log(
  JSON.stringify({
    loaded: loaded.find('Ushers 스팸'),
    parallel: await loaded.findParallel(longText, { workers: 2 }),
    streamed: await new Response(
      new Blob(['Ushers'])
        .stream()
        .pipeThrough(new TextDecoderStream())
        .pipeThrough(loaded.maskStream())
        .pipeThrough(new TextEncoderStream()),
    ).text(),
    published: published.maskText('Spam and eggs').text,
    stored: stored.maskText('Spam and eggs').text,
  }),
);
await Promise.all([published.close(), stored.close()]);
