import { openDictionary } from 'acor-wasm';
import { publishToFolder } from '../../dist/cli/folder-publisher.js';
import { dictionaryOptions, keywordsOf, serveRole, timed } from './role.js';

const RULE_COUNT = 50;
const ACTIONS = ['log', 'mask', 'review', 'block'];
const options = dictionaryOptions();
let dictionary;
let keywords;
let changes = 0;
let commitStaged;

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

  async fillWithIds(pattern) {
    keywords = keywordsOf(pattern, 0);
    const entries = keywords.map((keyword, id) => ({ keyword, data: { id } }));
    const elapsed = await timed(() => dictionary.update({ replace: entries }));
    entries.length = 0;
    globalThis.gc();
    return elapsed;
  },

  async fillWithRules(pattern) {
    const entries = keywordsOf(pattern, 0).map((keyword, id) => ({
      keyword,
      data: { id, tags: `t${id % RULE_COUNT}` },
    }));
    await dictionary.update({ replace: entries, policy: nextPolicy() });
    entries.length = 0;
    globalThis.gc();
  },

  changeRules(hasUnusedRule) {
    return timed(() => dictionary.update({ policy: nextPolicy(hasUnusedRule) }));
  },

  addPattern() {
    return timed(() =>
      dictionary.update({ add: [{ pattern: `free\\s+(nitro|robux)-${++changes}\\d{2,6}` }] }),
    );
  },

  async changeOneId() {
    await dictionary.update({ add: [{ keyword: keywords[++changes], data: { id: -changes } }] });
  },

  async reshard(shardCount) {
    await dictionary.reshard(await dictionary.readVersion(), shardCount);
    globalThis.gc();
  },

  async publish(folder) {
    await dictionary.refresh();
    const elapsed = await timed(() => publishToFolder(folder, dictionary.matcher));
    globalThis.gc();
    return elapsed;
  },

  /** What is added resembles nothing in the dictionary, which is the harder case for its prefilter. */
  async changeOne(action) {
    changes++;
    const keyword =
      action === 'add' ? `${(changes * 2654435761).toString(36)} late entry` : keywords[changes];
    await dictionary.update({ [action]: [keyword] });
  },

  /** Commits one change, then stages the next while the reader is busy, which shortens a long run. */
  async rotateOne() {
    commitStaged ??= stageRotation();
    await commitStaged();
    commitStaged = stageRotation();
  },
});

/** Every rule gets another action, and one of them another test. */
function nextPolicy(hasUnusedRule) {
  changes++;
  const rules = Array.from({ length: RULE_COUNT }, (_, i) => ({
    name: `rule ${i}`,
    when: i === 0 ? { id: { atLeast: changes } } : { tags: hasUnusedRule && i === 1 ? 'unused' : `t${i}` },
    action: ACTIONS[(i + changes) % ACTIONS.length],
  }));
  return { rules };
}

/** Gives the function that lets the write commit. */
function stageRotation() {
  const slot = (changes >> 1) % keywords.length;
  const action = changes++ % 2 === 0 ? 'remove' : 'add';
  if (action === 'add') keywords[slot] = `rotated-${changes}`;
  let allow;
  const allowed = new Promise((resolve) => (allow = resolve));
  const written = dictionary.update({ [action]: [keywords[slot]] }, { onOperationId: () => allowed });
  return () => {
    allow();
    return written;
  };
}
