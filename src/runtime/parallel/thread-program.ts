// What a search thread runs. It is text so that it needs no file of its own and no bundler rewrites it, and it
// is terse because no minifier will either. `port` is declared before it.
import type { EngineCopy } from '../engine.js';

export interface Job {
  /** Sent when the thread holds another version, or none. */
  engine: (EngineCopy & { module: WebAssembly.Module }) | undefined;
  text: string;
}

/** MATCH_FIELDS integers a match, with ends from the start of the job's text; null when a window overflowed. */
export type Reply = Int32Array | null;

/** Mirrors EngineCursor: 4,096 units a window, after which the last 16 become the lookback. */
export const THREAD_PROGRAM = `
let e;
port.onmessage = ({ data: { engine, text } }) => {
  if (engine) {
    e = new WebAssembly.Instance(engine.module).exports;
    e.memory.grow((engine.memory.length - e.memory.buffer.byteLength) / 65536);
    new Uint8Array(e.memory.buffer).set(engine.memory);
    e.openBase(engine.imageBytes);
    e.setPatch(...engine.patchFlags);
  }
  const { buffer } = e.memory, units = new Uint16Array(buffer), host = globalThis.Buffer?.from(buffer);
  const first = e.RAW_TEXT / 2, matches = new Int32Array(buffer, +e.matches);
  let found = new Int32Array(0), size = 0;
  units.fill(0, e.CARRY / 2, first).fill(0xdc00, first - 16, first);
  for (let at = 0; at < text.length; at += 4096) {
    const piece = text.slice(at, at + 4096);
    if (host) host.write(piece, first * 2, 'utf16le');
    else for (let i = 0; i < piece.length; i++) units[first + i] = piece.charCodeAt(i);
    const count = e.scanWindow(piece.length, 1) * 3;
    if (count < 0) return port.postMessage(null);
    if (size + count > found.length) {
      const full = found;
      (found = new Int32Array(2 * (size + count))).set(full);
    }
    for (let i = 0; i < count; i++) found[size++] = matches[i] + (i % 3 ? 0 : at);
    units.copyWithin(first - 16, first + 4080, first + 4096);
  }
  port.postMessage(found.subarray(0, size), [found.buffer]);
}`;
