// The compiled engine, and the one scanner that all small images share. Both are made when first needed.
import { loadEngineModule } from '#engine-module';
import { lowercaseTable } from '../../../format/unicode.js';
import { CARRY, CASE_DIRECTORY, CASE_PAGES } from '../interface.generated.js';
import type { Program } from './instance.js';
import { Scanner } from './scanner.js';

let program: Program | undefined;
let shared: Scanner | undefined;

export function engineProgram(): Program {
  program ??= { compiled: loadEngineModule(), caseTable: buildCaseTable() };
  return program;
}

export function sharedScanner(): Scanner {
  shared ??= new Scanner(engineProgram(), 0);
  return shared;
}

/** Lays the lowercase table out as assembly/text/lowercase.ts reads it. Page 0 stays zero, for blocks with no case. */
function buildCaseTable(): Uint8Array {
  const table = new Uint8Array(CARRY - CASE_DIRECTORY);
  const deltas = new Uint16Array(table.buffer, CASE_PAGES - CASE_DIRECTORY);
  let pageCount = 0;
  for (const [from, to] of lowercaseTable()) {
    table[from >> 8] ||= ++pageCount;
    deltas[(table[from >> 8] << 8) | (from & 0xff)] = to - from;
  }
  return table;
}
