// The deep part of the automaton: classic Aho-Corasick over the states of depth SHALLOW_DEPTH and more.
//
// The state is the longest suffix of the text read that is in the trie, if that is deep. When a state has no
// deep failure link, the run ends, and the first seed beyond that point starts the next. Seeds that a run
// passes over are in its failure chain already, so no unit is read twice.
import { BRANCH, DeepState, FAILURE_LINK, Image, OUTPUT_LINK, TAIL } from '../image';
import { LOWERED, SHALLOW_DEPTH, TEXT_START } from '../layout';
import { forgetCycle, skipCycles } from './cycles';
import { capacity, OVERFLOW, spare, writeMatch } from './results';
import { nextSeed, seedAt } from './seeds';

/** Writes to `spare` the matches longer than SHALLOW_DEPTH and counts them. Moves `state` to `end`. */
export function runDeep(image: Image, state: DeepState, end: u32): i32 {
  let cell = state.cell;
  let depth = state.depth;
  let count: u32 = 0;
  let position = TEXT_START;
  let failedAt: u32 = 0;
  forgetCycle();
  while (position < end) {
    if (cell !== 0) {
      const next = inline.always(image.advance(cell, depth, load<u16>(position << 1, LOWERED)));
      if (next === 0) {
        // Look for a cycle only at a position's first failure: later states there depend on the next unit.
        if (position !== failedAt) {
          const skipped = skipCycles(cell, depth, count, position, end);
          position += skipped;
          failedAt = position;
          if (skipped !== 0) continue;
        }
        const link = inline.always(image.suffixLink(FAILURE_LINK, cell, depth));
        // A failure link always leads to a shallower state. Checking it keeps a damaged image from looping.
        cell = link.depth < depth ? link.cell : 0;
        depth = link.depth;
        continue;
      }
      cell = next;
      depth++;
      position++;
      let outputCell = cell;
      let outputDepth = depth;
      let isOutput = image.isKeyword(cell, depth);
      do {
        if (isOutput) {
          if (count === capacity || outputDepth > image.longestKeyword) return OVERFLOW;
          writeMatch(spare, count++, position - TEXT_START, outputDepth, outputCell);
        }
        if (!image.mayHaveOutputLink(outputCell)) break;
        const link = image.suffixLink(OUTPUT_LINK, outputCell, outputDepth);
        outputCell = link.cell;
        outputDepth = link.depth;
        isOutput = true;
      } while (outputCell !== 0);
    } else {
      position = nextSeed(position, end);
      if (position > end) break;
      cell = seedAt(position);
      depth = SHALLOW_DEPTH;
    }
  }
  state.cell = cell;
  state.depth = depth;
  return count;
}

function canContinue(image: Image, cell: u32, depth: u32): bool {
  const link = image.linkOf(cell);
  return link & TAIL ? depth < image.tailKeywordLength(link) : (link & BRANCH) !== 0;
}

/** The length, at most `limit`, of the longest suffix of the text read that more text could make a keyword. */
export function longestPending(image: Image, state: DeepState, limit: u32): u32 {
  let cell = state.cell;
  let depth = state.depth;
  while (cell !== 0) {
    if (depth <= limit && canContinue(image, cell, depth)) return depth;
    const link = image.suffixLink(FAILURE_LINK, cell, depth);
    cell = link.depth < depth ? link.cell : 0;
    depth = link.depth;
  }
  for (depth = min(limit, SHALLOW_DEPTH); depth > 0; depth--) {
    cell = image.descend(LOWERED + ((TEXT_START - depth) << 1), depth);
    if (cell !== 0 && canContinue(image, cell, depth)) break;
  }
  return depth;
}
