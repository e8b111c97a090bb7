// The V3 operations that only search, and so need no more than a matcher.
import type { Searcher } from '../../runtime/search/searcher.js';
import type { RewriteOptions, SourceMatch } from '../../runtime/types.js';
import { type Fields, invalid } from './fields.js';
import type { Operation, Reply } from './service.js';

const KINDS = ['overlapping', 'leftmost-longest'] as const;
const ONE_CODE_POINT = /^\P{Surrogate}$/u;
/** A client may lower these limits of a rewrite but not raise them. */
const REWRITE_CAPS = { matches: 1000, candidates: 100_000, outputBytes: 4 * 1024 * 1024 };

export function searchOperations(searcher: Searcher): Operation[] {
  return [
    {
      rpc: 'VersionedFind',
      path: '/v1/versioned/find',
      access: 'memory',
      run: (request) => ({ matches: searcher.find(request.string('input')) }),
    },
    {
      rpc: 'VersionedScan',
      path: '/v1/versioned/scan',
      access: 'memory',
      run: (request) => {
        const kind = KINDS[request.count('kind')];
        if (!kind) throw invalid('kind', '0 (overlapping) or 1 (leftmost-longest)');
        const { matches, truncated } = searcher.scan(request.string('input'), {
          ...sharedOptions(request),
          kind,
          maxMatches: request.count('max_matches'),
          maxCandidates: request.count('max_candidates'),
        });
        return { matches: matches.map(toWireMatch), truncated };
      },
    },
    rewrite('VersionedMask', '/v1/versioned/mask', (request, options) => {
      const mask = request.string('mask');
      if (!ONE_CODE_POINT.test(mask)) throw invalid('mask', 'exactly one code point');
      return searcher.maskText(request.string('input'), mask, options);
    }),
    rewrite('VersionedReplaceText', '/v1/versioned/replace-text', (request, options) =>
      searcher.replaceText(request.string('input'), request.string('replacement'), options),
    ),
  ];
}

function rewrite(
  rpc: string,
  path: string,
  apply: (request: Fields, options: RewriteOptions) => { text: string; matches: SourceMatch[] },
): Operation {
  const run = (request: Fields): Reply => {
    const { text, matches } = apply(request, {
      ...sharedOptions(request),
      maxMatches: request.count('max_matches', REWRITE_CAPS.matches),
      maxCandidates: request.count('max_candidates', REWRITE_CAPS.candidates),
      maxOutputBytes: request.count('max_output_bytes', REWRITE_CAPS.outputBytes),
    });
    return { text, matches: matches.map(toWireMatch) };
  };
  return { rpc, path, access: 'memory', run };
}

function sharedOptions(request: Fields): RewriteOptions {
  return {
    offsets: 'codePoint',
    wholeWord: request.boolean('whole_word'),
    maxInputBytes: request.count('max_input_bytes'),
  };
}

function toWireMatch({ keyword, text, start, end, byteStart, byteEnd }: SourceMatch): Reply {
  return { keyword, text, start, end, byte_start: byteStart, byte_end: byteEnd };
}
