// The `obscenity` package, set up as near to each fold as its transformers allow.
import * as obscenity from 'obscenity';

const confusables = obscenity.resolveConfusablesTransformer;
const leet = obscenity.resolveLeetSpeakTransformer;
const lowercase = obscenity.toAsciiLowerCaseTransformer;
const skip = obscenity.skipNonAlphabeticTransformer;
const collapse = obscenity.collapseDuplicatesTransformer;

/** One table does the work of three folds there, and one rule the work of two. */
const TRANSFORMERS = {
  emphasis: [lowercase, skip],
  censored: [confusables, leet, lowercase],
  compatibility: [confusables, lowercase],
  accents: [confusables, lowercase],
  invisibles: [lowercase, skip],
  'look-alikes': [confusables, lowercase],
  leet: [leet, lowercase],
  separators: [lowercase, skip],
  repeats: [lowercase, collapse],
  all: [confusables, leet, lowercase, skip, collapse],
};

/** It transforms only the text, so its users write their terms already transformed. This does that for them. */
function transformed(keyword, name) {
  const transformers = TRANSFORMERS[name];
  const kept = transformers.includes(skip) ? keyword.replace(/[^\p{L}\p{M}]/gu, '') || keyword : keyword;
  return transformers.includes(collapse) ? kept.replace(/(.)\1+/gu, '$1') : kept;
}

function matcherOf(keywords, name) {
  return new obscenity.RegExpMatcher({
    blacklistedTerms: keywords.map((keyword, id) => ({
      id,
      pattern: obscenity.parseRawPattern(transformed(keyword, name).replace(/[\\[\]?|]/g, '\\$&')),
    })),
    blacklistMatcherTransformers: TRANSFORMERS[name].map((create) => create()),
  });
}

/** Returns a function that masks a text, with every transformer. */
export function obscenityMasker(keywords) {
  const matcher = matcherOf(keywords, 'all');
  const censor = new obscenity.TextCensor().setStrategy(obscenity.asteriskCensorStrategy());
  return (text) => censor.applyTo(text, matcher.getAllMatches(text));
}

/** Returns a function from a text to the keywords of its matches. */
export function obscenityFinder(keywords, name) {
  const matcher = matcherOf(keywords, name);
  return (text) => matcher.getAllMatches(text).map(({ termId }) => keywords[termId]);
}
