// What a search thread runs. The build bundles it into a string, so that it needs no file of its own.
import type { Automaton } from '../engine/automaton.js';
import { MatchList } from '../engine/match-list.js';
import { type AutomatonCopy, restoreAutomaton } from '../engine/transfer.js';

export interface Job {
  /** Sent when the thread holds another version, or none. */
  copy: AutomatonCopy | undefined;
  /** UTF-16. Its buffer comes back with the answer. */
  text: Uint16Array<ArrayBuffer>;
}

/** The fields of a MatchList whose origin is the start of the job's text, and the text's buffer. */
export type Answer = [fields: Int32Array, count: number, textBuffer: ArrayBuffer];

/** Declared before the bundle, by whoever starts the thread. */
declare const port: {
  onmessage(event: { data: Job }): void;
  postMessage(answer: Answer, transfer: ArrayBufferLike[]): void;
};

let automaton: Automaton;

port.onmessage = ({ data: { copy, text } }) => {
  if (copy) automaton = restoreAutomaton(copy);
  const cursor = automaton.open();
  const { found } = cursor;
  const all = new MatchList();
  for (let at = 0; at < text.length; ) {
    at = cursor.read(text, at, true);
    for (let i = 0; i < found.count; i++) all.push(found.start(i), found.end(i), found.id(i));
  }
  cursor.close();
  const transfer = all.count > 0 ? [text.buffer, all.fields.buffer] : [text.buffer];
  port.postMessage([all.fields, all.count, text.buffer], transfer);
};
