// The V3 operations that only search, and so need no more than a matcher.
import { WHOLE_WORD_RULES } from '../../format/entry.js';
import { OVERLAPS } from '../../runtime/search/options.js';
import type { FilterOptions, RewriteOptions, RewriteResult, SourceMatch } from '../../runtime/types.js';
import { MIB } from '../options.js';
import { type Fields, invalid } from '../wire/fields.js';
import { matchBytes, toWireMatch } from '../wire/matches.js';
import { ReplyRoom, stringBytes } from '../wire/reply-size.js';
import type { Filter } from './filter.js';
import type { OperationOn, Reply } from './service.js';
import { inTurn } from './turns.js';

const KINDS = ['overlapping', 'leftmost-longest'] as const;
const ONE_CODE_POINT = /^\P{Surrogate}$/u;
/** As in Go, a client may raise these for a scan, and only lower them for a rewrite. */
const DEFAULT_LIMITS = { max_matches: 1000, max_candidates: 100_000, max_output_bytes: 4 * MIB };
const FIND_FIELDS = ['input', 'whole_word', 'word_boundary'];
const LIMIT_FIELDS = ['max_input_bytes', 'max_matches', 'max_candidates'];

const SEARCHES: OperationOn<Filter>[] = [
  {
    rpc: 'VersionedFind',
    path: '/v1/versioned/find',
    fields: FIND_FIELDS,
    access: 'memory',
    run: (filter, request) => findKeywords(filter, request, { wholeWord: boundaryOf(filter, request) }),
  },
  {
    rpc: 'VersionedScan',
    path: '/v1/versioned/scan',
    fields: [...FIND_FIELDS, ...LIMIT_FIELDS, 'kind'],
    access: 'memory',
    run: (filter, request) => {
      const kind = KINDS[request.count('kind')];
      if (!kind) throw invalid('kind', '0 (overlapping) or 1 (leftmost-longest)');
      const options = {
        ...sharedOptions(filter, request),
        kind,
        maxMatches: limitOf(request, 'max_matches'),
        maxCandidates: limitOf(request, 'max_candidates'),
      };
      const { matches, truncated } = filter.scan(request.string('input'), options);
      return { matches: toWireMatches(filter, matches), truncated };
    },
  },
  rewrite('VersionedMask', '/v1/versioned/mask', ({ searcher }, request, options) => {
    const mask = request.string('mask');
    if (!ONE_CODE_POINT.test(mask)) throw invalid('mask', 'exactly one code point');
    return searcher.maskText(request.string('input'), mask, options);
  }),
  rewrite('VersionedReplaceText', '/v1/versioned/replace-text', ({ searcher }, request, options) =>
    searcher.replaceText(request.string('input'), request.string('replacement'), options),
  ),
];

export const SEARCH_OPERATIONS = SEARCHES.map(
  (search): OperationOn<Filter> => ({ ...search, run: (...args) => inTurn(() => search.run(...args)) }),
);

export function findKeywords(filter: Filter, request: Fields, options: FilterOptions = {}): Reply {
  const keywords = filter.findAll((searcher, limited) =>
    searcher.find(request.string('input'), { ...limited, ...options }),
  );
  return { matches: new ReplyRoom(filter.ceilings).takeAll(keywords, stringBytes) };
}

function rewrite(
  rpc: string,
  path: string,
  apply: (filter: Filter, request: Fields, options: RewriteOptions) => RewriteResult,
): OperationOn<Filter> {
  const run = (filter: Filter, request: Fields): Reply => {
    const lowest = (name: keyof typeof DEFAULT_LIMITS, ceiling: number) =>
      Math.min(limitOf(request, name), DEFAULT_LIMITS[name], ceiling);
    const { text, matches } = apply(filter, request, {
      ...sharedOptions(filter, request),
      overlaps: overlapsOf(filter, request),
      maxMatches: lowest('max_matches', filter.ceilings.maxMatches),
      maxCandidates: lowest('max_candidates', filter.ceilings.maxCandidates),
      maxOutputBytes: lowest('max_output_bytes', filter.ceilings.maxReplyBytes),
    });
    return { text, matches: toWireMatches(filter, matches, stringBytes(text)) };
  };
  const fields = [...FIND_FIELDS, ...LIMIT_FIELDS, 'max_output_bytes', 'mask', 'replacement', 'overlaps'];
  return { rpc, path, fields, access: 'memory', run };
}

function sharedOptions(filter: Filter, request: Fields): RewriteOptions {
  return {
    ...filter.options,
    offsets: 'codePoint',
    wholeWord: boundaryOf(filter, request),
    maxInputBytes: request.count('max_input_bytes'),
  };
}

function limitOf(request: Fields, name: keyof typeof DEFAULT_LIMITS): number {
  return request.count(name) || DEFAULT_LIMITS[name];
}

function overlapsOf(filter: Filter, request: Fields): RewriteOptions['overlaps'] {
  const given = request.string('overlaps') || filter.overlaps;
  const choice = OVERLAPS.find((known) => known === given);
  if (!choice) throw invalid('overlaps', OVERLAPS.join(' or '));
  return choice;
}

/** `whole_word: false` cannot be told from a missing field, so it takes `word_boundary` to turn the rule off. */
export function boundaryOf(filter: Filter, request: Fields): FilterOptions['wholeWord'] {
  const given = request.string('word_boundary') || (request.get('whole_word') ?? false);
  if (given === false) return filter.options.wholeWord;
  if (given === 'none') return false;
  if (WHOLE_WORD_RULES.some((rule) => rule === given)) return given as FilterOptions['wholeWord'];
  const names = `one of ${WHOLE_WORD_RULES.filter((rule) => typeof rule === 'string').join(', ')} and none`;
  throw request.string('word_boundary')
    ? invalid('word_boundary', names)
    : invalid('whole_word', `true, false, or ${names}`);
}

function toWireMatches({ ceilings }: Filter, matches: SourceMatch[], otherBytes = 0): Reply[] {
  const room = new ReplyRoom(ceilings);
  room.take(otherBytes);
  return room.takeAll(matches, matchBytes).map(toWireMatch);
}
