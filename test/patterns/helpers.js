// The pattern engine on its own, and what V8 says that it should find.
import { compilePatterns } from '../../dist/runtime/patterns/index.js';
import { runNow } from '../../dist/support/pacer.js';

export const SEEDS = Number(process.env.ACOR_SEEDS ?? 500);

/** A pattern is its source, or part of a spec. */
export function specOf(pattern) {
  return { ignoresCase: false, flags: '', ...(typeof pattern === 'string' ? { source: pattern } : pattern) };
}

export const compile = (patterns) => runNow(compilePatterns(patterns.map(specOf)));

export const byEnd = (a, b) => a[1] - b[1] || a[0] - b[0] || a[2] - b[2];

/** Each match as `[start, end, id]`. It throws if the cursor breaks a promise that it made earlier. */
export function search(set, pieces, { step = Infinity } = {}) {
  const cursor = set.open();
  const matches = [];
  let settledEnd = 0;
  let pendingStart = 0;
  for (const [i, piece] of pieces.entries()) {
    let at = 0;
    do {
      at = cursor.read(piece, at, i === pieces.length - 1, Math.min(at + step, piece.length));
      const { found } = cursor;
      for (let j = 0; j < found.count; j++) {
        const match = [found.start(j), found.end(j), found.id(j)];
        if (match[0] < pendingStart || match[1] <= settledEnd) {
          throw new Error(`${match} comes after pendingStart ${pendingStart} and settledEnd ${settledEnd}`);
        }
        matches.push(match);
      }
      settledEnd = cursor.settledEnd;
      pendingStart = Math.max(pendingStart, cursor.pendingStart(0));
    } while (at < piece.length);
  }
  cursor.close();
  return matches;
}

/** The text of each match of one pattern. */
export function textsOf(pattern, text) {
  return search(compile([pattern]), [text]).map(([start, end]) => text.slice(start, end));
}

/** V8 tries starts inside a surrogate pair, against the standard, so each start is tried here. */
export function matchesInV8(patterns, text) {
  const matches = [];
  for (const [i, { source, ignoresCase, flags }] of patterns.map(specOf).entries()) {
    const expression = new RegExp(source, `duy${flags}${ignoresCase ? 'i' : ''}`);
    for (let at = 0; at < text.length; ) {
      expression.lastIndex = at;
      const match = expression.exec(text);
      at = match?.[0] ? expression.lastIndex : at + (text.codePointAt(at) > 0xffff ? 2 : 1);
      const [start, end] = match?.indices.groups?.match ?? match?.indices[0] ?? [0, 0];
      if (end > start) matches.push([start, end, i + 1]);
    }
  }
  return matches.sort(byEnd);
}
