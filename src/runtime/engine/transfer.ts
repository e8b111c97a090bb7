// Moves an automaton to another thread.
import { Automaton } from './automaton.js';
import { BYTE_LENGTH_FIELD, FIXED_END } from './interface.generated.js';
import { Guest } from './wasm/guest.js';
import type { Program } from './wasm/instance.js';
import { Scanner } from './wasm/scanner.js';

export interface AutomatonCopy {
  program: Program;
  image: Uint8Array<ArrayBuffer>;
  patch: Int32Array | undefined;
  reserved: [nested: number, longest: number];
}

export function copyAutomaton(automaton: Automaton, program: Program): AutomatonCopy {
  automaton.place();
  const { scanner, address, patch, patchAddress } = automaton;
  return {
    program,
    image: scanner.bytes.slice(address, address + (scanner.words[(address >>> 2) + BYTE_LENGTH_FIELD] >>> 0)),
    patch: patch && scanner.words.slice(patchAddress >>> 2, (patchAddress + patch.byteLength) >>> 2),
    reserved: scanner.reserved,
  };
}

export function restoreAutomaton({ program, image, patch, reserved }: AutomatonCopy): Automaton {
  const scanner = new Scanner(program, image.length);
  scanner.bytes.set(image, FIXED_END);
  scanner.reserve(...reserved);
  return new Automaton(scanner, undefined, patch && new Guest(patch));
}
