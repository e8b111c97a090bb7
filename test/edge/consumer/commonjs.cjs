// Uses what `require` gives together with what `import` gives, and prints its findings.
const required = require('acor-wasm');
const { readList } = require('acor-wasm/lists');

async function mix(one, other) {
  const matcher = await one.createMatcher(['casino', 'ass']);
  const allow = await other.createMatcher(['first class']);
  const folded = await other.withFolds(matcher, [one.foldAccents, other.foldLeet]);
  const dictionary = await other.openDictionary({ store: one.memoryStore() });
  await dictionary.update({ add: ['spam'] });
  const live = await one.withFolds(dictionary, [other.foldAccents]);
  await dictionary.update({ add: ['eggs'] });
  const errors = [
    await other.loadMatcher(new Uint8Array(99)).catch((error) => error),
    await other.openDictionary({ store: one.memoryStore(), create: false }).catch((error) => error),
  ];
  const found = [
    folded.find('cásin0, first class', { allow }),
    live.find('spám, éggs'),
    other.combine([matcher, live]).find('casino spám'),
  ];
  await dictionary.close();
  return { found, errors: errors.map((error) => error instanceof one.AcorError && error.code) };
}

import('acor-wasm').then(async (imported) => {
  const mixes = [await mix(required, imported), await mix(imported, required)];
  const { entries } = await readList('term,level\nspam,2\n', { format: 'csv', column: 'term' });
  console.log(JSON.stringify({ isOneCopy: required.AcorError === imported.AcorError, mixes, entries }));
});
