// Run with --expose-gc. Writes a long way into streams that it never ends, and prints how much memory grew.
import { createMatcher, withFolds } from '../../dist/index.js';
import { ALL_FOLDS } from '../../dist/runtime/folds/folds.js';

const CHUNKS = 400;
const CHUNK_UNITS = 3000;

const matcher = await createMatcher(['bad', 'aaab', 'aa', 'c++']);
const folded = await withFolds(matcher, ALL_FOLDS);
const allow = await createMatcher(['not bad', 'aaaaa']);

function bytesInUse() {
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

async function measure(name, searcher, pattern, options) {
  const { readable, writable } = searcher.maskStream('*', options);
  const writer = writable.getWriter();
  const result = { name, written: 0, emitted: 0, grownBytes: 0 };
  const count = (text) => {
    result.emitted += text.length;
  };
  readable.pipeTo(new WritableStream({ write: count }));
  const write = async (chunks) => {
    for (let i = 0; i < chunks; i++, result.written += CHUNK_UNITS)
      await writer.write(''.padEnd(CHUNK_UNITS, pattern));
    await new Promise(setImmediate);
  };
  await write(CHUNKS / 10);
  const before = bytesInUse();
  await write(CHUNKS);
  result.grownBytes = bytesInUse() - before;
  await writer.close();
  return result;
}

const results = [];
for (const [name, ...stream] of [
  ['prose', matcher, 'é, bad and not bad; ', { wholeWord: true, allow, offsets: 'codePoint' }],
  ['always the start of a keyword', matcher, 'a', { wholeWord: true }],
  ['always inside an allowed phrase', matcher, 'a', { allow }],
  ['folded prose', folded, 'é, b.4.d and not bad c++ ', { wholeWord: true, allow }],
  ['one letter repeated', folded, 'x'],
  ['zero-width spaces', folded, '\u200b'],
  ['accents', folded, '\u0301'],
  ['separators', folded, '.'],
]) {
  results.push(await measure(name, ...stream));
}
console.log(JSON.stringify(results));
