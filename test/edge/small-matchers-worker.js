// Makes and drops small matchers, and reports how much WebAssembly memory the isolate has been given.
import { createMatcherSync, foldLeet, withFolds } from 'acor-wasm';

const memories = [];
WebAssembly.Memory = new Proxy(WebAssembly.Memory, {
  construct: (Memory, args) => memories[memories.push(new Memory(...args)) - 1],
});

export default {
  async fetch() {
    let found = 0;
    for (let tenant = 0; tenant < 2000; tenant++) {
      const keywords = Array.from({ length: 20 }, (_, i) => `spam ${tenant}-${i};`);
      found += (await withFolds(createMatcherSync(keywords), [foldLeet])).count(`$pam ${tenant}-7;`);
    }
    return Response.json({ found, bytes: memories.reduce((sum, { buffer }) => sum + buffer.byteLength, 0) });
  },
};
