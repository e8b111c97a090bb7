// A star in the text may be any one letter of a keyword. From each start before it, the trie is walked to the star,
// and then down each of the branches there. So censored spellings take no room in the lexicon.
import { BRANCH, CELL_SHIFT, PAYLOAD_SHIFT, TAIL } from '../image';
import { MAX_STARRED_LETTERS } from './lexicon';
import { image, lastLetter, letterCount, lexicon, settledLetters, verifyLink } from './passes';
import { holdFrom } from './report';
import { mayStartAt } from './starts';
import { NO_STAR, setStar } from './verify/align';
import { IS_CLOSED } from './verify/verify';
import { nextStar, places, positionOf, skeleton, skeletonAt, starPlaces, usePlaces } from './workspace';

/** Letters of the skeleton: the one that the walk began at, and the star. */
let first: u32 = 0;
let star: u32 = 0;

/** Verifies a keyword of `depth` groups, on places in which the star and the copies beside it are one group. */
function verifyStarred(cell: u32, depth: u32, starDepth: u32, end: u32): void {
  const textPlaces = places;
  for (let group: u32 = 0; group <= depth; group++) {
    const letter = group < starDepth ? first + group : end - (depth - group);
    store<u32>(starPlaces + (group << 2), load<u32>(textPlaces + (letter << 2)));
  }
  setStar(positionOf(star));
  usePlaces(starPlaces);
  verifyLink(lexicon.firstLink(cell), 0, depth - 1, end);
  usePlaces(textPlaces);
  setStar(NO_STAR);
}

/** Goes on from the letter `from`, in a state whose last group holds the star. */
function walkOn(starCell: u32, starDepth: u32, from: u32): void {
  for (let cell = starCell, depth = starDepth, next = from; cell !== 0 && depth <= MAX_STARRED_LETTERS; ) {
    if (next > star + 1 && image.isKeyword(cell, depth)) verifyStarred(cell, depth, starDepth, next);
    if (lastLetter !== IS_CLOSED && next >= settledLetters()) holdFrom(positionOf(first));
    cell = next < letterCount ? image.advance(cell, depth++, skeletonAt(next++)) : 0;
  }
}

/** The star is `unit`, which the state ends with. The letter after the star may be one more copy of that. */
function readStarAs(unit: u32, cell: u32, depth: u32): void {
  walkOn(cell, depth, star + 1);
  if (star + 1 < letterCount && skeletonAt(star + 1) === unit) walkOn(cell, depth, star + 2);
}

function walkToStar(): void {
  const depth = star - first;
  const cell = image.descend(skeleton + (first << 1), depth);
  if (cell === 0) return;
  readStarAs(skeletonAt(star - 1), cell, depth);
  const link = image.linkOf(cell);
  if (link & TAIL && depth < image.tailKeywordLength(link))
    readStarAs(image.tailUnit(link, depth), cell, depth + 1);
  if (!(link & BRANCH)) return;
  const base = link >> PAYLOAD_SHIFT;
  const cells = image.cellAddress(base);
  for (let unitClass: u32 = 1, count = image.classCount; unitClass < count; unitClass++) {
    if (load<u32>(cells + (unitClass << CELL_SHIFT)) === cell)
      readStarAs(image.unitOf(unitClass), base + unitClass, depth + 1);
  }
}

/** Searches the current pass, from the skeleton's first star on. */
export function walkStars(firstStar: u32): void {
  const reach = min(image.longestKeyword, MAX_STARRED_LETTERS);
  for (star = firstStar; star < letterCount; star = nextStar(star + 1, letterCount)) {
    for (first = star > reach ? star - reach : 0; first < star; first++) if (mayStartAt(first)) walkToStar();
  }
}
