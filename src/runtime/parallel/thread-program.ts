// What a search thread runs. It is text so that it needs no file of its own and no bundler rewrites it, and it
// is terse because no minifier will either. `port` is declared before it.

import type { EngineCopy } from '../engine/engine.js';
import { CARRY, RAW_TEXT } from '../engine/interface.generated.js';

export interface Job {
  /** Sent when the thread holds another version, or none. */
  engine: (EngineCopy & { module: WebAssembly.Module }) | undefined;
  /** UTF-16. Its buffer comes back with the answer. */
  text: Uint16Array;
}

/** MATCH_FIELDS integers a match, with ends from the start of the job's text; null when a window overflowed. */
export type Reply = Int32Array | null;

export type Answer = [reply: Reply, textBuffer: ArrayBuffer];

/** Mirrors EngineCursor: 4,096 units a window, after which the last 16 become the lookback. */
export const THREAD_PROGRAM = `
let e;
port.onmessage = ({ data: { engine, text } }) => {
  if (engine) {
    const memory = new WebAssembly.Memory({ initial: engine.memory.length / 65536 });
    e = new WebAssembly.Instance(engine.module, { env: { memory } }).exports;
    new Uint8Array(e.memory.buffer).set(engine.memory);
    e.openBase(engine.imageBytes);
    e.setPatch(...engine.patchFlags);
  }
  const { buffer } = e.memory, units = new Uint16Array(buffer);
  const first = ${RAW_TEXT} / 2, matches = new Int32Array(buffer, +e.matches);
  let found = new Int32Array(0), size = 0;
  units.fill(0, ${CARRY} / 2, first).fill(0xdc00, first - 16, first);
  for (let at = 0; at < text.length; at += 4096) {
    const piece = text.subarray(at, at + 4096);
    units.set(piece, first);
    const count = e.scanWindow(piece.length, 1) * 3;
    if (count < 0) return port.postMessage([null, text.buffer], [text.buffer]);
    if (size + count > found.length) {
      const full = found;
      (found = new Int32Array(2 * (size + count))).set(full);
    }
    for (let i = 0; i < count; i++) found[size++] = matches[i] + (i % 3 ? 0 : at);
    units.copyWithin(first - 16, first + 4080, first + 4096);
  }
  port.postMessage([found.subarray(0, size), text.buffer], [found.buffer, text.buffer]);
}`;
