const acor = require('acor-wasm');
const { readList } = require('acor-wasm/lists');

test('a matcher, its folds and its snapshot file', async () => {
  const { entries } = await readList('term,level\nCasino,2\n스팸,1\n', { format: 'csv', column: 'term' });
  const matcher = await acor.loadMatcher(await (await acor.createMatcher(entries)).toBytes());
  const folded = await acor.withFolds(matcher, [acor.foldAccents]);
  expect(folded.maskText('A long enough line about a cásino and 스팸').text).toBe(
    'A long enough line about a ****** and **',
  );
  expect(matcher.find(Buffer.from('스팸'))).toEqual(['스팸']);
  expect(await matcher.findParallel('casino')).toEqual(['casino']);
  await expect(acor.loadMatcher(new Uint8Array(99))).rejects.toBeInstanceOf(acor.AcorError);
});

test('a stream', async () => {
  const { readable, writable } = (await acor.createMatcher(['spam'])).maskStream();
  const writer = writable.getWriter();
  writer.write('spam').then(() => writer.close());
  expect((await readable.getReader().read()).value).toBe('****');
});

test('a dictionary', async () => {
  const store = acor.memoryStore();
  const writer = await acor.openDictionary({ store, shardCount: 2 });
  await writer.update({ add: ['spam'] });
  await writer.prune({ retainMs: 0 });
  const reader = await acor.openDictionary({ store });
  expect(reader.find('Spam')).toEqual(['spam']);
  await Promise.all([reader.close(), writer.close()]);
});
