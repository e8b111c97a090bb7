// Seeded patterns and texts over a few characters, so that they often meet.
import { checkPattern, PatternError } from '../../dist/runtime/patterns/index.js';

const WORDS = ['abc', 'bca', 'cab1', 'kas', 'ab ab', 'a😀b'];
const LETTERS = ['a', 'a', 'b', 'b', 'c', 'A', 'k', 's', '1', '2', ' ', '-', '😀', '→'];
const CLASSES = ['.', '\\d', '\\w', '\\W', '\\s', '\\S', '[ab]', '[^a]', '[a-c1]', '[^\\s1]', '[😀b]', '\\n'];
const TESTS = ['\\b', '\\B', '^', '$'];
const BOUNDED = ['?', '{2}', '{0,2}', '{1,3}', '{2,4}'];
const TEXT_ONLY = ['\n', 'B', 'é', '😁', 'S', 'K'];
/** Where V8 and RE2 differ, or only V8 has a meaning. */
const V8_TEXT = ['\u017f', '\u212a', '\r', '\u00a0', '\ud83d', '\ude00'];

/** With `isForV8`, it has look-arounds, a group named `match`, and repeats of what can be empty. */
export function randomPattern({ below, pick }, isForV8) {
  let hasGroup = !isForV8;
  const atom = (depth, isBounded) => {
    const roll = below(depth > 0 ? 14 : 9);
    if (roll < 4) return pick(LETTERS);
    if (roll < 7) return pick(CLASSES);
    if (roll < 9) return `(?:${pick(WORDS)})`;
    if (roll === 9 && !hasGroup && !isBounded) {
      hasGroup = true;
      return `(?<match>${choice(depth - 1, false)})`;
    }
    return `(?:${choice(depth - 1, isBounded)})`;
  };
  const item = (depth, isBounded, mustRead) => {
    const roll = mustRead ? 2 + below(10) : below(12);
    if (roll === 0) return pick(TESTS);
    if (roll === 1 && isForV8)
      return `(?${pick(['=', '!', '<=', '<!'])}${choice(Math.max(depth - 1, 0), true)})`;
    if (roll < 8) return atom(depth, isBounded);
    const counts = mustRead ? ['+', '{1,3}'] : isBounded ? BOUNDED : [...BOUNDED, '*', '*', '+', '+', '{2,}'];
    return atom(depth, isBounded) + pick(counts) + pick(['', '', '?']);
  };
  const sequence = (depth, isBounded) => {
    const length = below(4) + (isForV8 && below(6) === 0 ? 0 : 1);
    const reader = isForV8 ? -1 : below(length);
    return Array.from({ length }, (_, i) => item(depth, isBounded, i === reader)).join('');
  };
  const choice = (depth, isBounded) =>
    Array.from({ length: pick([1, 1, 1, 2, 2, 3]) }, () => sequence(depth, isBounded)).join('|');
  return {
    source: choice(below(3), false),
    ignoresCase: below(3) === 0,
    flags: pick(['', '', 'm', 's', 'ms']),
  };
}

export function randomText({ below, pick }, parts, isForV8) {
  const kinds = [LETTERS, LETTERS, LETTERS, LETTERS, WORDS, WORDS, TEXT_ONLY, isForV8 ? V8_TEXT : LETTERS];
  return Array.from({ length: below(parts + 1) }, () => pick(pick(kinds))).join('');
}

export function acceptedPatterns(random, count, isForV8) {
  const patterns = [];
  while (patterns.length < count) {
    const pattern = randomPattern(random, isForV8);
    // V8 backtracks, and can take hours over the longer ones.
    if (isForV8 && pattern.source.length > 90) continue;
    try {
      checkPattern(pattern);
      patterns.push(pattern);
    } catch (error) {
      if (!(error instanceof PatternError && /empty|vary too much/.test(error.reason))) throw error;
    }
  }
  return patterns;
}
