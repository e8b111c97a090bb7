// Every feature of a search at once, against an oracle that is written from the docs' meanings. It reads each entry
// alone, with a regular expression, and knows nothing of parts, ids, passes or windows.
import { expect, test } from 'vitest';
import { combine, createMatcher } from '../../dist/index.js';
import { seededRandom } from '../support/naive.js';
import { importRelease, LAST_RELEASE } from '../support/release.js';

const SEEDS = Number(process.env.ACOR_SEEDS ?? 500);
const INVISIBLE = '\u200b';
/** How each fold lets a text write a small letter. A capital has the capitals among them, and the digits. */
const WAYS = {
  accents: { a: 'á', e: 'é' },
  compatibility: { a: 'ａ', t: 'ｔ' },
  leet: { a: '4', e: '3' },
  'look-alikes': { a: 'ɑ' },
};
const FOLDS = [...Object.keys(WAYS), 'invisibles'];
const PATTERNS = ['k[ae]+t', 't{2,3}', '\\bke\\w*', '[34]k', 'k(?= )'];
const BOUNDARIES = [false, true, 'auto', 'prefix', 'suffix', 'mixed', 'domain'];
const ACTIONS = ['log', 'mask', 'review', 'block'];

function spellingsOf(letter, folds, keepsCase) {
  const small = letter.toLowerCase();
  const ways = [small, ...folds.flatMap((fold) => WAYS[fold]?.[small] ?? [])];
  const capitals = ways.map((way) => (way === 'ɑ' ? '' : way.toUpperCase()));
  return (keepsCase ? (letter === small ? ways : capitals) : [...ways, ...capitals]).join('');
}

function occurrencesOf(keyword, text, folds, keepsCase) {
  const gap = folds.includes('invisibles') ? `${INVISIBLE}*` : '';
  const source = [...keyword].map((letter) => `[${spellingsOf(letter, folds, keepsCase)}]`).join(gap);
  return [...text.matchAll(new RegExp(`(?=(${source}))`, 'g'))]
    .map(({ index, 1: written }) => ({ start: index, end: index + written.length }))
    .filter(({ start, end }) => !folds.includes('leet') || !/^[\d ]+$/.test(text.slice(start, end)));
}

/** A pattern sees the text as it is written, and as the invisibles and compatibility folds decode it. */
function matchesOfPattern(pattern, text, folds) {
  const readings = [[...text].map((character, at) => [character, at])];
  readings.push(
    readings[0]
      .filter(([character]) => character !== INVISIBLE || !folds.includes('invisibles'))
      .map(([character, at]) => [
        folds.includes('compatibility') ? character.normalize('NFKC') : character,
        at,
      ]),
  );
  const spans = readings.flatMap((reading) =>
    [
      ...reading
        .map(([character]) => character)
        .join('')
        .matchAll(new RegExp(pattern, 'giu')),
    ].map(({ index, 0: { length } }) => `${reading[index][1]} ${reading[index + length - 1][1] + 1}`),
  );
  return [...new Set(spans)]
    .map((span) => span.split(' ').map(Number))
    .map(([start, end]) => ({ start, end }));
}

function isBounded(rule, text, { start, end }) {
  const isWord = (at) =>
    (rule === 'auto' || rule === 'domain' ? /[\p{L}\d]/u : /[\p{L}\d_]/u).test(text[at] ?? '');
  if (rule === 'domain')
    return (
      !/[\p{L}\d][-_]*$/u.test(text.slice(Math.max(0, start - 60), start)) &&
      !/^[-_]*[\p{L}\d]/u.test(text.slice(end, end + 60))
    );
  return !rule || ((rule === 'suffix' || !isWord(start - 1)) && (rule === 'prefix' || !isWord(end)));
}

const isInside = (match, phrases) =>
  phrases.some(({ start, end }) => start <= match.start && end >= match.end);

function matchesOfList({ entries, policy }, text, wholeWord = policy.wholeWord) {
  const find = (phrase, folds = policy.folds, keepsCase = false) =>
    occurrencesOf(phrase, text, folds, keepsCase);
  const distance = (from, to) =>
    text.slice(from, to).replaceAll(policy.folds.includes('invisibles') ? INVISIBLE : '', '').length;
  const holds = ({ any, within }, { start, end }) =>
    any
      .flatMap((phrase) => find(phrase).filter((found) => isBounded(wholeWord, text, found)))
      .some(
        (found) =>
          (found.end <= start && distance(found.end, start) <= within) ||
          (found.start >= end && distance(end, found.start) <= within),
      );
  const allowed = policy.allow.flatMap((phrase) => find(phrase));
  return entries.flatMap((entry) => {
    const folds = entry.folds === false ? [] : policy.folds;
    const rule = entry.pattern ? false : (entry.wholeWord ?? wholeWord);
    const excepted = (entry.except ?? [])
      .flatMap((phrase) => find(phrase))
      .filter(
        ({ start }) => rule !== 'domain' || !/^[\w-]{2}/.test(text.slice(Math.max(0, start - 1), start + 1)),
      );
    return (
      entry.pattern
        ? matchesOfPattern(entry.pattern, text, folds)
        : find(entry.keyword, folds, entry.caseSensitive)
    )
      .filter(
        (match) => isBounded(rule, text, match) && !isInside(match, allowed) && !isInside(match, excepted),
      )
      .filter(
        (match) => (!entry.near || holds(entry.near, match)) && !(entry.unless && holds(entry.unless, match)),
      )
      .map((match) => ({ ...match, entry }));
  });
}

function generate(seed, isAsReleased) {
  const random = seededRandom(seed);
  const sometimes = (oneIn, make) => (random.below(oneIn) ? undefined : make());
  // A host has other spellings even without folds, so hosts are tried on plain texts.
  const hasHosts = seed % 5 === 0;
  const boundary = () => random.pick(hasHosts ? BOUNDARIES : BOUNDARIES.slice(0, -1));
  const word = () => `k${random.word([...'aet'], 1 + random.below(2))}`.slice(random.below(2));
  const phrase = () => `${word()}${random.pick(['', ' '])}${word()}`;
  const condition = () =>
    isAsReleased ? undefined : { any: [word(), word()], within: random.pick([0, 3, 30]) };
  const entry = () => {
    const rules = {
      except: sometimes(4, () => [phrase(), phrase()]),
      folds: sometimes(6, () => false),
      near: sometimes(6, condition),
      unless: sometimes(6, condition),
      data: { level: random.below(4) },
    };
    if (!isAsReleased && random.below(6) === 0) return { pattern: random.pick(PATTERNS), ...rules };
    const keyword = random.pick([word, word, phrase])();
    const spelled = sometimes(4, () => ({
      keyword: keyword.replace(/./, (first) => first.toUpperCase()),
      caseSensitive: true,
    }));
    return { keyword, wholeWord: sometimes(4, boundary), ...rules, ...spelled };
  };
  const nameOf = ({ keyword, pattern }) => keyword ?? pattern;
  const list = () => ({
    entries: [
      ...new Map(random.list(1 + random.below(7), entry).map((each) => [nameOf(each), each])).values(),
    ],
    policy: {
      folds: random.below(4) ? FOLDS.filter(() => random.below(2)) : [],
      wholeWord: isAsReleased ? false : boundary(),
      allow: random.list(isAsReleased ? 0 : random.below(3), phrase),
      rules: ACTIONS.map((action, level) => ({ name: action, when: { level }, action })),
    },
  });
  const others = hasHosts ? 'AKT' : `AKTáéａｔɑ43${INVISIBLE}`;
  const disguise = (letter) => (random.below(5) ? letter : random.pick([...others]));
  const pieces = random.list(
    random.pick([4, 40]),
    () => random.pick([word, phrase])().replace(/\w/g, disguise) + random.pick(['', ' ', ' ', '_', '-']),
  );
  return {
    random,
    lists: random.list(random.pick([1, 1, 2, 3]), list),
    allow: sometimes(3, list),
    wholeWord: sometimes(2, boundary),
    text: 'q '.repeat(random.pick([0, 0, 1900 + random.below(150)])) + pieces.join(''),
  };
}

/** Some of the entries come in a patch, which also removes others. The ballast makes the base large enough for one. */
async function build({ entries, policy }, random) {
  const ballast = Array.from({ length: 160 }, (_, i) => (i % 2 ? `zz${i}` : { pattern: `zz${i}` }));
  const added = entries.filter(() => random.below(3) === 0);
  if (added.length === 0) return createMatcher(entries, { policy });
  const removed = entries.some(({ keyword }) => keyword?.toLowerCase() === 'k')
    ? []
    : ['k', { pattern: 'a+' }];
  const base = await createMatcher(
    [...ballast, ...removed, ...entries.filter((each) => !added.includes(each))],
    { policy },
  );
  return base.with({ add: added, remove: removed });
}

function* split(text, random) {
  const most = random.pick([2, 25]);
  for (
    let at = 0, size = Math.max(0, text.length - 300);
    at < text.length;
    at += size, size = random.below(most + 1)
  )
    yield text.slice(at, at + size);
}

test('folds, rules, boundaries, patterns, context, patches, layers, allow and cut streams agree with the oracle', async () => {
  let matchCount = 0;
  for (let seed = 1; seed <= SEEDS; seed++) {
    const { random, lists, allow, wholeWord, text } = generate(seed, false);
    const allowed = allow ? matchesOfList(allow, text) : [];
    const expected = lists
      .flatMap((list, layer) => matchesOfList(list, text, wholeWord).map((match) => ({ ...match, layer })))
      .filter((match) => !isInside(match, allowed));
    matchCount += expected.length;

    const layers = [];
    for (const list of lists) layers.push(await build(list, random));
    const searcher = combine(layers);
    const options = { wholeWord, allow: allow && (await build(allow, random)) };
    const found = searcher.findMatches(seed % 2 ? text : Buffer.from(text), options);
    const line = ({ start, end, layer, keyword, entry }) =>
      `${start} ${end} ${layer} ${keyword ?? entry.keyword ?? entry.pattern}`;
    expect(found.map(line).sort(), `seed ${seed}`).toEqual(expected.map(line).sort());
    expect(found, `seed ${seed}`).toEqual(
      found.toSorted((a, b) => a.end - b.end || a.start - b.start || b.layer - a.layer),
    );

    const streamed = [];
    for await (const match of searcher.findStream(split(text, random), options)) streamed.push(match);
    expect(streamed, `seed ${seed}`).toEqual(found);
    const rewriting = { ...options, overlaps: random.pick(['merge', 'leftmost-longest']) };
    const rewriter = searcher.rewriter(line, rewriting);
    expect(
      [...split(text, random)].map((piece) => rewriter.push(piece)).join('') + rewriter.flush(),
      `seed ${seed}`,
    ).toBe(searcher.replaceText(text, line, rewriting).text);

    const hidden = expected.filter(({ entry }) => entry.data.level % 2 === 1);
    expect(searcher.check(text, options), `seed ${seed}`).toMatchObject({
      action: ['pass', ...ACTIONS.slice(1)][Math.max(0, ...expected.map(({ entry }) => entry.data.level))],
      text: text.replace(/./gs, (character, at) =>
        isInside({ start: at, end: at + 1 }, hidden) ? '*' : character,
      ),
    });
  }
  expect(matchCount).toBeGreaterThan(SEEDS * 3);
});

test('what 0.1.0 can search gives its matches, in its order', async () => {
  const [ours, release] = [await import('../../dist/index.js'), await importRelease('index', LAST_RELEASE)];
  for (let seed = 1; seed <= SEEDS / 2; seed++) {
    const { random, lists, allow, wholeWord, text } = generate(seed, true);
    // These are the corrections: the case of a disguised entry, and the exceptions of a host.
    const isCorrected = (entry, { folds }) =>
      (entry.caseSensitive && folds.length > 0) || (entry.except && seed % 5 === 0);
    const kind = random.pick(['overlapping', 'leftmost-longest']);
    const search = async (acor) => {
      const open = async ({ entries, policy }) => {
        const matcher = await acor.createMatcher(
          JSON.parse(JSON.stringify(entries.filter((entry) => !isCorrected(entry, policy)))),
        );
        const folds = acor.moderationFolds.filter(({ name }) => policy.folds.includes(name));
        return folds.length > 0 ? acor.withFolds(matcher, folds) : matcher;
      };
      const searcher = acor.combine(await Promise.all(lists.map(open)));
      return searcher.findMatches(text, { wholeWord, kind, allow: allow && (await open(allow)) });
    };
    expect(await search(ours), `seed ${seed}`).toEqual(await search(release));
  }
});
