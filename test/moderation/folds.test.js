import { build } from 'esbuild';
import { describe, expect, test } from 'vitest';
import {
  createMatcher,
  foldAccents,
  foldCompatibility,
  foldInvisibles,
  foldLeet,
  foldLookAlikes,
  foldRepeats,
  foldSeparators,
  loadMatcher,
  withFolds,
} from '../../dist/index.js';
import { ALL_FOLDS } from '../../dist/runtime/folds/folds.js';

const folded = async (keywords, folds, options) => withFolds(await createMatcher(keywords, options), folds);
const bracket = (searcher, text, options) =>
  searcher.replaceText(text, (match) => `[${match.text}]`, options).text;
const unbracket = (text) => text.replace(/[[\]]/g, '');

/** By fold: a keyword, then texts in which the brackets are what must match. */
const CASES = [
  [foldCompatibility, 'bad', '[ｂａｄ] [ＢＡＤ]', '[𝐛𝐚𝐝] [𝓑𝓪𝓭]', '[ⓑⓐⓓ] [⒝⒜⒟] [ᵇᵃᵈ]'],
  [foldCompatibility, 'fine', '[ﬁne]'],
  [foldCompatibility, 'ガス', '[ｶﾞｽ]', '[カ\u3099ス]'],
  [foldCompatibility, '한글', `[${'한글'.normalize('NFD')}]`],
  [foldAccents, 'bad', '[bád] [BÀD] [ba\u0301d]', '[b\u0336a\u0336d\u0336\u0489]!', '[bađ]'],
  [foldAccents, 'cafe\u0301', '[cafe] [café]'],
  [foldAccents, 'καλημέρα', '[ΚΑΛΗΜΕΡΑ]'],
  [foldAccents, 'ёж', '[еж]'],
  [foldInvisibles, 'bad', '\u200b[b\u200ba\u00add]\u200b', '[b\u202ea\u{e0020}\u3164d\ufe0f]', '[b\0ad]'],
  [foldLookAlikes, 'bad', '[bаd] [ВАD] [ʙᴀᴅ]', '[🅱🅰🅳]', '[bαԁ]'],
  [foldLookAlikes, 'им', '[иm]'],
  [foldLeet, 'bad', '[b4d] [8@D]'],
  [foldLeet, 'hello', '[he11o] [h3||0] heiio he!!o'],
  [foldLeet, 'kill', '[k1ll] [k!11] klll'],
  [foldLeet, 'h4x', '[hax]'],
  [foldSeparators, 'bad', '.[b.a.d].', '[b a d] [b_a-d] [b - a\r\nd] [b🔥a🔥d]', 'b.....ad'],
  [foldSeparators, 'big deal', '[bigdeal] [big-deal]'],
  [foldSeparators, '坏蛋', '你[坏、蛋]啊'],
  [foldRepeats, 'bad', '[bbbaaaddd] [BAaAD]'],
  [foldRepeats, 'ass', 'as [asssss] aaas'],
];

describe.each(ALL_FOLDS)('$name', (fold) => {
  const cases = CASES.filter(([owner]) => owner === fold);

  test.each(cases)('finds its disguises of keyword %$', async (_, keyword, ...texts) => {
    const searcher = await folded([keyword], [fold]);
    for (const text of texts) {
      expect(bracket(searcher, unbracket(text))).toBe(text);
      expect(searcher.findSet(unbracket(text))).toEqual(text.includes('[') ? [keyword] : []);
    }
  });

  test('is needed for them: the other six do not stand in for it', async () => {
    const [[, keyword, text]] = cases;
    const others = ALL_FOLDS.filter((other) => other !== fold);
    expect(bracket(await folded([keyword], others), unbracket(text))).not.toBe(text);
  });

  test.each([
    ['Hangul finals', '바', '박 발 밥'],
    ['Hangul syllables', '살', '사라 쌀'],
    ['kana voicing', 'かき', 'がき かぎ か゛き か\u3099き'],
    ['kana semi-voicing', 'パン', 'ハン バン ﾊﾝ ﾊﾞﾝ'],
    ['Devanagari vowel signs', 'कमल', 'कोमल कमाल'],
    ['Devanagari nukta', 'जरा', 'ज\u093cरा \u095bरा'],
    ['Thai tones', 'ขาว', 'ข้าว ข่าว'],
    ['Thai vowels', 'นา', 'นำ น้ำ'],
    ['doubled ideographs', '我妈的', '我妈妈的'],
  ])('keeps %s apart', async (_, keyword, others) => {
    for (const folds of [[fold], ALL_FOLDS.filter((other) => other !== fold)]) {
      expect(bracket(await folded([keyword], folds), `${others} ${keyword}`)).toBe(`${others} [${keyword}]`);
    }
  });
});

describe('with every fold', () => {
  test.each([
    ['disguises can be mixed', ['bad'], 'so [Ｂ.4\u200b4.ⅾ\u0301ď]!'],
    ['a double letter may be split', ['ass', 'coffee'], '[a.s.s] [a$s] [c o f f e e] [cof.feee] a.s'],
    ['words do not share a letter', ['bad', 'dog', 'ass'], '[bad] [dog], [ass] sat'],
    ['a ! after an i is left out', ['hi'], '[hi]!!'],
    ['a number is not a word', ['ass', 'tit'], '455 4.55 7:17 [a55] [@$$]'],
    ['a keyword that is a number stays one', ['13'], '[13] ie le'],
    [
      'a keyword with a separator at its edge stays as written',
      ['c++', '#ad', '🖕'],
      'c [C++] ad [#ad] [🖕]',
    ],
    ['so does one of which nothing would be left', ['\u202e'], 'a[\u202e]b'],
    ['no match takes part of a character', ['fun', 'in'], '[ﬀun] ﬁn'],
    ['half of a surrogate pair is no letter', ['𠀀'], '\ud840\u200b\udc00 [𠀀]'],
  ])('%s', async (_, keywords, text) => {
    expect(bracket(await folded(keywords, ALL_FOLDS), unbracket(text))).toBe(text);
  });

  test('the mask covers the disguise whole', async () => {
    const searcher = await folded(['bad'], ALL_FOLDS);
    expect(searcher.maskText('a 𝐛.a\u0301.dd!').text).toBe('a *******!');
    expect(searcher.scan('é ｂａｄ').matches).toEqual([
      { keyword: 'bad', text: 'ｂａｄ', start: 2, end: 5, byteStart: 3, byteEnd: 12 },
    ]);
  });

  test('keywords that fold alike all match, the one that the text spells first', async () => {
    const searcher = await folded(['résumé', 'resume', 'resumé'], ALL_FOLDS);
    expect(searcher.find('Résumé')).toEqual(['résumé', 'resume', 'resumé']);
    expect(searcher.find('resumé r3sume', { kind: 'leftmost-longest' })).toEqual(['resumé', 'resume']);
  });

  test('word boundaries are those of the text, and an invisible character hides none', async () => {
    const searcher = await folded(['ass'], ALL_FOLDS);
    const text = 'cl@ss, has sat, [a s s], \u3164[ass]\u3164 \ufe0f[ass]';
    expect(bracket(searcher, unbracket(text), { wholeWord: true })).toBe(text);
  });

  test('an allowed list is folded only if it is given folds', async () => {
    const searcher = await folded(['cunt'], ALL_FOLDS);
    const allow = await createMatcher(['scunthorpe']);
    expect(searcher.count('Scunthorpe Ｓcunthorpe', { allow })).toBe(1);
    expect(searcher.count('Scunthorpe Ｓcunthorpe', { allow: await withFolds(allow, ALL_FOLDS) })).toBe(0);
  });

  test('every other search method sees through disguises', async () => {
    const searcher = await folded(['bad'], ALL_FOLDS);
    const long = 'so b4d '.repeat(200_000);
    expect(searcher.findIndex('😀 b4d', { offsets: 'codePoint' })).toEqual(new Map([['bad', [2]]]));
    expect(searcher.findBatch(['b4d', '', 'fine'])).toEqual([['bad'], [], []]);
    expect(searcher.segment('a b4d').at(-1)).toEqual({ text: 'b4d', keyword: 'bad' });
    expect((await searcher.findParallel(long, { workers: 2 })).length).toBe(200_000);
    expect((await searcher.findIndexParallel(long, { workers: 2 })).get('bad').at(-1)).toBe(long.length - 4);
    expect(() => searcher.maskText(long.slice(0, 9000))).toThrow(
      expect.objectContaining({ code: 'MATCH_LIMIT' }),
    );
  });

  test('a long keyword that overlaps itself is found at every place', async () => {
    const searcher = await folded(['aab'.repeat(5000)], ALL_FOLDS);
    expect(searcher.count('a4b'.repeat(105_000))).toBe(100_001);
  });

  test('a replacement function may search with the same searcher', async () => {
    const searcher = await folded(['bad'], ALL_FOLDS);
    const text = 'b4d '.repeat(3000);
    const { text: counted } = searcher.replaceText(text, () => `${searcher.count('bad b@d')}`, {
      maxMatches: 3000,
    });
    expect(counted).toBe('2 '.repeat(3000));
  });
});

test('a long stretch of ASCII ends at any character that a fold changes, wherever it lies', async () => {
  const searcher = await folded(['bad'], [foldCompatibility, foldInvisibles]);
  for (const disguise of ['BAD', 'B\x7fAD', 'b\x1f\0ad', 'Bａd', 'b\x80ad', 'b\ufff0ad', '\uffff[BAD]']) {
    const marked = disguise.includes('[') ? disguise : `[${disguise}]`;
    for (let length = 28; length < 72; length++) {
      const text = `${''.padEnd(length, 'Some TEXT~\n')}${marked} `.repeat(3);
      expect(bracket(searcher, unbracket(text))).toBe(text);
    }
  }
});

test('a case-sensitive matcher stays so', async () => {
  const searcher = await folded(['Bad'], ALL_FOLDS, { caseSensitive: true });
  expect(bracket(searcher, 'Ｂａｄ ｂａｄ Вád BAD')).toBe('[Ｂａｄ] ｂａｄ [Вád] BAD');
});

test('the matcher itself is unchanged, and its snapshot file takes folds', async () => {
  const matcher = await createMatcher(['bad']);
  const before = await matcher.toBytes();
  expect((await withFolds(matcher, ALL_FOLDS)).memoryBytes).toBeGreaterThan(0);
  expect(matcher.contains('b4d')).toBe(false);
  expect(await matcher.toBytes()).toEqual(before);
  for (const file of [before, await matcher.toBytes({ keywordsOnly: true })]) {
    expect((await withFolds(await loadMatcher(file), [foldLeet])).find('b4d')).toEqual(['bad']);
  }
});

test('no keywords and no folds are both allowed, and order does not matter', async () => {
  expect((await folded([], ALL_FOLDS)).maskText('bad').text).toBe('bad');
  expect((await folded(['bad'], [])).find('BAD b4d')).toEqual(['bad']);
  expect((await folded(['bad'], new Set([foldLeet, foldCompatibility]))).find('b４d')).toEqual(['bad']);
});

test('misuse is named', async () => {
  const matcher = await createMatcher(['bad']);
  for (const folds of [undefined, foldLeet, 'leet', ['leet'], [null]]) {
    await expect(withFolds(matcher, folds)).rejects.toThrow(/^folds must be a list/);
  }
  for (const source of [['bad'], createMatcher(['bad'])]) {
    await expect(withFolds(source, [])).rejects.toThrow(/^source must be a matcher, a dictionary/);
  }
  await expect(withFolds(matcher, [], { signal: AbortSignal.abort() })).rejects.toThrow(/aborted/);
});

describe('what a bundle loads at once', () => {
  async function modulesOf(names) {
    const { metafile } = await build({
      stdin: { contents: `export { ${names} } from './dist/index.js';`, resolveDir: process.cwd() },
      bundle: true,
      splitting: true,
      format: 'esm',
      outdir: 'unwritten',
      write: false,
      metafile: true,
    });
    const loaded = new Set(['unwritten/stdin.js']);
    for (const path of loaded)
      for (const each of metafile.outputs[path].imports)
        if (each.kind === 'import-statement') loaded.add(each.path);
    return [...loaded]
      .flatMap((path) => Object.entries(metafile.outputs[path].inputs))
      .flatMap(([path, { bytesInOutput }]) =>
        bytesInOutput > 0 && path.includes('runtime/folds/') ? path.split('/folds/')[1] : [],
      );
  }

  test('holds nothing of folds unless it imports them', async () => {
    expect(await modulesOf('createMatcher, loadMatcher')).toEqual([]);
    expect(await modulesOf('withFolds, foldLeet')).toContain('speller.js');
  });
});
