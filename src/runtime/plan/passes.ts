// How a plan's parts are scanned: in the text as it is written, and in each view of it.
import { storedKeywordOf } from '../../format/details.js';
import { compareKeywords, toLowercase } from '../../format/keyword.js';
import { runNow } from '../../support/pacer.js';
import { groupBy } from '../../support/tasks.js';
import { ALL_TRAITS, MAY_HAVE_ESCAPES } from '../engine/cursor.js';
import { UNFOLDED } from '../engine/interface.generated.js';
import { aliasesOf } from '../hosts/aliases.js';
import { DEFANGED_HOSTS, HOSTS, mayRespellHosts } from '../hosts/spelling.js';
import { isKeywords } from '../parts/keyword-part.js';
import type { PatternPart } from '../parts/pattern-part.js';
import { ALLOWED_ENTRIES, boundaryOf, ENTRIES, type PlacedPart, rulesOf } from './placed-part.js';
import type { Decoding, Pass, View } from './view.js';

type PartOf = (id: number) => PlacedPart;

/** Those that are aside come last, and of each kind the patterns. */
function inOrder(passes: Pass[]): Pass[] {
  const rankOf = ({ isAside, isOfPatterns }: Pass): number => (isAside ? 2 : 0) + (isOfPatterns ? 1 : 0);
  return passes.sort((a, b) => rankOf(a) - rankOf(b));
}

/** Of two keywords that folds give one span, the later layer's comes first, then the one that the text spells. */
function compareRivals(partOf: PartOf, a: number, b: number, written: string): number {
  const { layer, layerOrder } = partOf(a);
  const spelled = layer.version.caseSensitive ? written : toLowercase(written);
  const [first, second] = [a, b].map((id) => storedKeywordOf(partOf(id).part.entry(id - partOf(id).firstId)));
  return (
    partOf(b).layerOrder - layerOrder ||
    Number(second === spelled) - Number(first === spelled) ||
    compareKeywords(first, second) ||
    a - b
  );
}

/** All that is folded shares one pass, and an unfolded patch shares its base's. */
export function planPasses(parts: readonly PlacedPart[], partOf: PartOf): Pass[] {
  const passes: Pass[] = [];
  const folded = parts.filter(({ part, layer }) => layer.lexicons?.has(part));
  const foldedScan = folded[0]?.layer.folds?.scan(
    folded.map(({ part, layer, firstId, removedIds, role }) => {
      return { lexicons: layer.lexicons?.get(part) ?? [], firstId, removedIds, isAside: role !== ENTRIES };
    }),
    (a, b, written) => compareRivals(partOf, a, b, written),
  );
  if (foldedScan) passes.push({ scan: foldedScan, firstId: 0, isAside: folded[0].role !== ENTRIES });
  for (const { part, layer, firstId, removedIds, role } of parts) {
    const { keywords, automaton } = layer.version.contents;
    const isAside = role !== ENTRIES;
    if (!isKeywords(part)) {
      const { set } = part as PatternPart;
      passes.push({ scan: { open: () => set.open() }, firstId, removedIds, isAside, isOfPatterns: true });
    } else if (!layer.folds && part !== keywords.patch) {
      passes.push({ scan: part === keywords.base ? automaton : part.image.automaton, firstId, isAside });
    }
  }
  return inOrder(passes);
}

/** One for each way in which the layers' folds decode a text, for keywords and for patterns. */
export function foldViews(parts: readonly PlacedPart[], passes: readonly Pass[], partOf: PartOf): View[] {
  const decodingOf = ({ part, layer: { folds } }: PlacedPart): Decoding | undefined =>
    isKeywords(part) ? folds?.decoding : folds?.patternDecoding;
  return [...groupBy(parts, decodingOf)].flatMap(([decoding, [{ part }]]): View | [] => {
    if (!decoding) return [];
    const isOfKeywords = isKeywords(part);
    return {
      decoding,
      passes: passes.filter((pass) =>
        isOfKeywords
          ? !pass.isOfPatterns && pass.firstId === 0
          : pass.isOfPatterns && decodingOf(partOf(pass.firstId)) === decoding,
      ),
      // Where a pattern's matches fall depends on all that came before them.
      throughout: isOfKeywords ? 'never' : 'if edited',
      mayHaveEdits: (_text, _from, traits) => (traits & (isOfKeywords ? MAY_HAVE_ESCAPES : ALL_TRAITS)) !== 0,
      admits: (id) => decodingOf(partOf(id)) === decoding && !(rulesOf(partOf(id), id) & UNFOLDED),
    };
  });
}

export function hostView(parts: readonly PlacedPart[], passes: readonly Pass[], partOf: PartOf): View {
  const all = passes.filter((pass) => !pass.isOfPatterns);
  let hasPlainAlias = false;
  for (const { part, role, firstId, removedIds } of parts) {
    if (!isKeywords(part) || (role !== ENTRIES && role !== ALLOWED_ENTRIES)) continue;
    const { part: aliases, ids, hasPlain } = runNow(aliasesOf(part));
    if (aliases)
      all.push({
        scan: aliases.image.automaton,
        firstId,
        aliases: ids,
        removedIds,
        isAside: role !== ENTRIES,
      });
    hasPlainAlias ||= hasPlain;
  }
  const isDefanged = parts.some(({ layer }) => layer.folds?.hasDefangedDots);
  return {
    decoding: isDefanged ? DEFANGED_HOSTS : HOSTS,
    passes: inOrder(all),
    // Only the view knows that a stream's last letters may begin an alias.
    throughout: hasPlainAlias ? 'always' : 'in streams',
    mayHaveEdits: isDefanged ? () => true : mayRespellHosts,
    admits: (id, wholeWord) => boundaryOf(partOf(id), rulesOf(partOf(id), id), wholeWord) === 'domain',
  };
}
