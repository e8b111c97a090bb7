// A linked set of patterns, and the machine that runs it.
import type { Cursor } from '../../engine/cursor.js';
import { Guest } from '../../engine/wasm/guest.js';
import { engineProgram, sharedScanner } from '../../engine/wasm/program.js';
import { LARGE_GUEST_BYTES, Scanner } from '../../engine/wasm/scanner.js';
import type { LinkedPatterns } from '../compile/link.js';
import type { PatternSet } from '../types.js';
import { needsText, PatternCursor, type Searched } from './cursor.js';
import { Machine } from './machine.js';

/** A set above either has a scanner of its own, so that it never crowds the shared one's other guests out. */
const MAX_SHARED_BYTES = 1 << 20;
const MAX_SHARED_AUTOMATON = 4096;
/** For each of the two caches. */
const SHARED_CACHE_BYTES = 1 << 20;
const OWN_CACHE_BYTES = 3 << 20;
/** The keyword engine's buffers must fit so many literals at one end, and so long a literal. */
const LITERAL_ROOM = 64;
const RULE_BYTES = 56;

let sharedMachine: Machine | undefined;

function machineFor({ words, sharedSize }: LinkedPatterns): Machine {
  if (words.byteLength > MAX_SHARED_BYTES || sharedSize > MAX_SHARED_AUTOMATON) {
    return new Machine(new Scanner(engineProgram(), 0), OWN_CACHE_BYTES);
  }
  sharedMachine ??= new Machine(sharedScanner(), SHARED_CACHE_BYTES);
  return sharedMachine;
}

export class CompiledSet implements PatternSet {
  readonly #searched: Searched;

  constructor(linked: LinkedPatterns) {
    const { words, rules, lookBehind, lookAhead, shortReach } = linked;
    const machine = machineFor(linked);
    const program = new Guest(words);
    machine.scanner.reserve(LITERAL_ROOM, LITERAL_ROOM);
    machine.reserve(linked.patternSize, linked.sharedSize);
    if (machine !== sharedMachine) machine.growFor(program);
    // Now, so that a lack of memory fails the update and not a search.
    machine.place(program);
    const hasNarrowed = rules.some((rule) => rule.isNarrowed);
    this.#searched = {
      machine,
      program,
      rules,
      lookBehind,
      lookAhead,
      shortReach,
      hasNarrowed,
      hasFilters: rules.some(needsText),
      spareCursor: undefined,
    };
  }

  get memoryBytes(): number {
    const { machine, program, rules } = this.#searched;
    const copyBytes = program.heldBytes >= LARGE_GUEST_BYTES ? program.byteLength : 0;
    const engineBytes = machine === sharedMachine ? copyBytes : machine.scanner.bytes.length;
    return program.heldBytes + engineBytes + rules.length * RULE_BYTES;
  }

  open(): Cursor {
    const cursor = this.#searched.spareCursor ?? new PatternCursor(this.#searched);
    this.#searched.spareCursor = undefined;
    return cursor;
  }
}
