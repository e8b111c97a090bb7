// The pattern engine. It is loaded on demand, so other folders import only types and limits.ts from here.
import { SLICE_WORK, type Steps } from '../../support/pacer.js';
import { emitPattern, InstructionList } from './compile/emit.js';
import { linkPatterns } from './compile/link.js';
import { CompiledSet } from './run/compiled-set.js';
import { readSpec } from './syntax/spec.js';
import type { PatternSet, PatternSpec } from './types.js';

export { CHECKSUM_NAMES } from './checksums.js';
export { MAX_PATTERNS, MAX_TOTAL_SIZE } from './limits.js';
export { PatternError } from './pattern-error.js';
export type { PatternSet, PatternSpec };

/** Returns the pattern's compiled size, or throws a `PatternError`. */
export function checkPattern(spec: PatternSpec): number {
  return emitPattern(readSpec(spec), 0, new InstructionList(() => 0)).size;
}

export function* compilePatterns(specs: readonly PatternSpec[]): Steps<PatternSet> {
  const linked = yield* linkPatterns(specs);
  // Taking the memory is a slice of its own.
  yield SLICE_WORK * Number(linked.words.length > SLICE_WORK);
  return new CompiledSet(linked);
}
