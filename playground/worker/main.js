// Builds and searches away from the page's thread. Each message is the whole state of the page; what has not
// changed since the last one is reused.
import { requireMagic } from '../../dist/format/snapshot-file.js';
import { createMatcher, loadMatcher, withFolds } from '../../dist/index.js';
import { ALL_FOLDS } from '../../dist/runtime/folds/folds.js';
import { parseLines, randomWords, readLines } from './word-list.js';

/** More than this is counted but not drawn: laying it out would freeze the page. */
const SHOWN_UNITS = 20_000;
const SHOWN_SEGMENTS = 2000;
const SHOWN_KEYWORDS = 24;
/** A browser's clock is coarse, so a short search is repeated for this long. */
const TIMED_MS = 8;
const NO_LIMITS = {
  maxInputBytes: Infinity,
  maxMatches: Infinity,
  maxCandidates: Infinity,
  maxOutputBytes: Infinity,
};

/** Returns `(inputs, make) => { value, ms }`, which makes the value again only when the inputs differ. */
function memo() {
  let last;
  return async (inputs, make) => {
    if (!last?.inputs.every((input, i) => input === inputs[i])) {
      const start = performance.now();
      last = { inputs, value: await make(), ms: performance.now() - start };
    }
    return last;
  };
}
const remembered = { keywords: memo(), matcher: memo(), searcher: memo(), allow: memo() };

async function isSnapshot(file) {
  try {
    requireMagic(new Uint8Array(await file.slice(0, 16).arrayBuffer()));
    return file.size > 0;
  } catch {
    return file.name.endsWith('.acor');
  }
}

/** Undefined for a snapshot file. */
async function keywordsOf({ text, file, randomCount }) {
  if (file) return (await isSnapshot(file)) ? undefined : readLines(file);
  const typed = parseLines(text, 'The list');
  return randomCount ? [...typed, ...randomWords(randomCount)] : typed;
}

function meanMs(run) {
  const start = performance.now();
  let runs = 0;
  do {
    run();
    runs++;
  } while (performance.now() - start < TIMED_MS);
  return (performance.now() - start) / runs;
}

function beginningOf(segments) {
  const shown = [];
  let room = SHOWN_UNITS;
  for (const { text, keyword } of segments.slice(0, SHOWN_SEGMENTS)) {
    if (room > 0) shown.push({ text: text.slice(0, room), keyword });
    room -= text.length;
  }
  return { shown, isCut: room < 0 || segments.length > SHOWN_SEGMENTS };
}

function commonest(matches) {
  const counts = new Map();
  for (const { keyword } of matches) counts.set(keyword, (counts.get(keyword) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]).slice(0, SHOWN_KEYWORDS);
}

async function answer({ list, caseSensitive, preset, foldNames, allowed, wholeWord, mask, text }) {
  const { value: keywords } = await remembered.keywords([list.id], () => keywordsOf(list));
  const built = await remembered.matcher([list.id, keywords && caseSensitive, preset], () =>
    keywords
      ? createMatcher(keywords, { caseSensitive, preset })
      : loadMatcher(list.file.stream(), { preset }),
  );
  const matcher = built.value;
  const folds = ALL_FOLDS.filter((fold) => foldNames.includes(fold.name));
  const fold = (source) => (folds.length > 0 ? withFolds(source, folds) : source);
  const folded = await remembered.searcher([matcher, foldNames.join()], () => fold(matcher));
  const searcher = folded.value;
  const { value: allow } = await remembered.allow(
    [allowed, matcher.caseSensitive, foldNames.join()],
    async () => {
      const phrases = parseLines(allowed, 'The allowed list');
      if (phrases.length === 0) return undefined;
      return fold(await createMatcher(phrases, { caseSensitive: matcher.caseSensitive }));
    },
  );

  const options = { wholeWord, allow };
  const masked = searcher.maskText(text, mask, { ...options, ...NO_LIMITS });
  const { shown, isCut } = beginningOf(searcher.segment(text, options));
  // A mask keeps the number of code points, so the masked text is cut at the same one.
  const shownPoints = [...shown.map((segment) => segment.text).join('')].length;
  return {
    segments: shown,
    masked: [...masked.text.slice(0, shownPoints * 2)].slice(0, shownPoints).join(''),
    isCut,
    found: commonest(masked.matches),
    matchCount: masked.matches.length,
    keywordCount: matcher.size,
    fixedCaseSensitive: keywords ? undefined : matcher.caseSensitive,
    buildMs: built.ms + folded.ms,
    searchMs: meanMs(() => searcher.findMatches(text, { ...options, kind: 'leftmost-longest' })),
    memoryBytes: matcher.memoryBytes + (searcher === matcher ? 0 : searcher.memoryBytes),
  };
}

self.onmessage = ({ data }) =>
  answer(data).then(
    (result) => postMessage({ result }),
    (error) => postMessage({ error: error.message }),
  );
