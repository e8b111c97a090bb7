// Searches one text, and explains the result. A search does not say why, so each entry in question is searched for
// again by itself, with one fold or one rule at a time.
import {
  createMatcherSync,
  type Entry,
  type FilterOptions,
  type Fold,
  type Searcher,
  withFolds,
} from 'acor-wasm';
import { maskKindOf } from '../mask.js';
import {
  type Dropped,
  type Finding,
  type Found,
  PAGE_ROWS,
  type SearchOptions,
  type Trial,
} from '../model.js';
import { type Contents, identityOf, keywordOf } from './contents.js';
import { type Search, searchOf } from './search.js';

const NO_LIMITS = { maxMatches: Infinity, maxCandidates: Infinity, maxOutputBytes: Infinity };

type Span = { start: number; end: number };

export async function tryText(contents: Contents, text: string, chosen: SearchOptions): Promise<Trial> {
  const search = await searchOf(contents, chosen);
  const { searcher, options, folds } = search;
  const rewriting = { ...options, overlaps: chosen.merge ? ('merge' as const) : undefined };
  const { mask } = chosen;
  const isRepeated = maskKindOf(mask) !== 'phrase';
  const { text: masked, matches } = searcher.replaceText(
    text,
    (match) => (isRepeated ? mask.repeat([...match.text].length) : mask),
    { ...rewriting, ...NO_LIMITS },
  );

  const kept = findingsIn(searcher, text, options);
  const found: Found[] = [];
  for (const finding of kept.slice(0, PAGE_ROWS)) {
    const { start, end } = spanOf(finding);
    const isOverlapped =
      !chosen.merge && !matches.some((match) => match.start === start && match.end === end);
    found.push({ ...finding, folds: await foldsBehind(finding, search), isOverlapped });
  }

  const missed = missedIn(search, findingsIn(await contents.searcherWithoutRules(folds), text, {}), kept);
  const dropped: Dropped[] = [];
  for (const finding of missed.slice(0, PAGE_ROWS)) {
    dropped.push({ ...finding, ...(await causeOf(finding, text, search)) });
  }
  return {
    segments: searcher.segment(text, rewriting).map(({ text, keyword }) => ({ text, keyword })),
    masked,
    found: { items: found, total: kept.length },
    dropped: { items: dropped, total: missed.length },
  };
}

/** In the order of the text, and each once, though two layers may hold one entry. */
function findingsIn(searcher: Searcher, text: string, options: FilterOptions): Finding[] {
  const spans = searcher.findSpans(text, options);
  const findings = new Map<string, Finding>();
  for (let at = 0; at < spans.length; at += 3) {
    const [start, end, id] = spans.subarray(at, at + 3);
    const entry = searcher.entryOf(id);
    findings.set(`${start} ${end} ${identityOf(entry)}`, { text: text.slice(start, end), start, entry });
  }
  return [...findings.values()].sort((a, b) => a.start - b.start || b.text.length - a.text.length);
}

function spanOf({ start, text }: Finding): Span {
  return { start, end: start + text.length };
}

function overlap(a: Span, b: Span): boolean {
  return a.start < b.end && b.start < a.end;
}

/** The entries whose keyword stands in the text, where they did not match. */
function missedIn({ contents }: Search, candidates: Finding[], kept: Finding[]): Finding[] {
  const places = new Set(kept.flatMap(placesOf));
  return candidates.flatMap((candidate) =>
    contents.entriesOf(keywordOf(candidate.entry)).flatMap((entry) => {
      const own = placesOf({ ...candidate, entry });
      const isKnown = own.some((place) => places.has(place));
      for (const place of own) places.add(place);
      return isKnown ? [] : { ...candidate, entry };
    }),
  );
}

/** Under folds, one occurrence can be matched with either end at several places. */
function placesOf(finding: Finding): string[] {
  const { start, end } = spanOf(finding);
  return [`from ${start} ${identityOf(finding.entry)}`, `to ${end} ${identityOf(finding.entry)}`];
}

async function alone(entry: Entry, { caseSensitive }: Contents, folds: Fold[]): Promise<Searcher> {
  return withFolds(createMatcherSync([entry], { caseSensitive }), folds);
}

/** A smallest set of the chosen folds under which the entry matches all of the finding's text. */
async function foldsBehind({ text, entry }: Finding, { contents, folds }: Search): Promise<Fold['name'][]> {
  const { keyword, caseSensitive } = entry;
  const suffice = async (some: Fold[]): Promise<boolean> =>
    (await alone({ keyword, caseSensitive }, contents, some))
      .findMatches(text)
      .some(({ start, end }) => end - start === text.length);
  if (await suffice([])) return [];
  for (const fold of folds) if (await suffice([fold])) return [fold.name];
  let needed = folds;
  for (const fold of folds.toReversed()) {
    const others = needed.filter((one) => one !== fold);
    if (await suffice(others)) needed = others;
  }
  return needed.map(({ name }) => name);
}

/** Gives the entry its rules back one by one, until the match is gone. */
async function causeOf(
  finding: Finding,
  text: string,
  search: Search,
): Promise<Pick<Dropped, 'cause' | 'phrase'>> {
  const { keyword, caseSensitive, folds, except = [], wholeWord = search.options.wholeWord } = finding.entry;
  const span = spanOf(finding);
  const isGone = async (entry: Entry): Promise<boolean> =>
    !(await alone(entry, search.contents, search.folds))
      .findMatches(text)
      .some((match) => overlap(match, span));
  const covering = (phrases: Searcher): string | undefined =>
    phrases.findMatches(text).find(({ start, end }) => start <= span.start && span.end <= end)?.keyword;

  if (caseSensitive && (await isGone({ keyword, caseSensitive }))) return { cause: 'case' };
  if (folds === false && (await isGone({ keyword, caseSensitive, folds }))) return { cause: 'spelling' };
  if (await isGone({ keyword, caseSensitive, folds, wholeWord })) return { cause: 'boundary' };
  const exceptions = createMatcherSync(except, { caseSensitive: search.contents.caseSensitive });
  const exception = covering(await withFolds(exceptions, search.folds));
  if (exception !== undefined) return { cause: 'exception', phrase: exception };
  const allowed = covering(search.options.allow);
  return allowed === undefined ? { cause: 'boundary' } : { cause: 'allowed', phrase: allowed };
}
