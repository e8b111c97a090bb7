// Reads the generated tables. Both encodings hold differences, which compress well.

/** A set is the distances between the code points at which its ranges begin and end, in turn. */
export function isInSet(gaps: readonly number[], codePoint: number): boolean {
  let passed = 0;
  for (let edge = gaps[0]; edge <= codePoint && ++passed < gaps.length; ) edge += gaps[passed];
  return passed % 2 === 1;
}

/**
 * A map is runs of: first code point, count, length of the spelling, the spelling. Code points are given less
 * the first one of the same role in the run before. Along a run, a spelling's first code point counts up.
 */
export function decodeMap(runs: readonly number[]): Map<number, number[]> {
  const spellings = new Map<number, number[]>();
  for (let at = 0, first = 0, lead = 0; at < runs.length; at += 3 + runs[at + 2]) {
    const spelling = runs.slice(at + 3, at + 3 + runs[at + 2]).map((difference) => lead + difference);
    first += runs[at];
    lead = spelling[0];
    for (let i = 0; i < runs[at + 1]; i++) spellings.set(first + i, [lead + i, ...spelling.slice(1)]);
  }
  return spellings;
}
