import { openDictionary } from 'acor-wasm';
import { dictionaryOptions, keywordsOf, serveRole, timed } from './role.js';

const options = dictionaryOptions();
let dictionary;
let keywords;

serveRole({
  async open(shardCount) {
    dictionary = await openDictionary({ ...options, shardCount, load: false });
  },

  async fill(pattern, half, count) {
    keywords = keywordsOf(pattern, half, count);
    const elapsed = await timed(() => dictionary.update({ replace: keywords }));
    // Now, so that no collection runs beside a reader's measurement.
    globalThis.gc();
    return elapsed;
  },

  async reshard(shardCount) {
    await dictionary.reshard(await dictionary.readVersion(), shardCount);
    globalThis.gc();
  },

  /** What is added resembles nothing in the dictionary, which is the harder case for its prefilter. */
  async changeOne(action, round) {
    const keyword = action === 'add' ? `${(round * 2654435761).toString(36)} late entry` : keywords[round];
    await dictionary.update({ [action]: [keyword] });
  },

  async rotateOne(round) {
    const slot = round % keywords.length;
    const remove = [keywords[slot]];
    keywords[slot] = `rotated-${round}`;
    await dictionary.update({ add: [keywords[slot]], remove });
  },
});
