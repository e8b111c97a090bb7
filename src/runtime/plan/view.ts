// A view is a second reading of a text, in which some stretches are decoded. Its matches have the spans of the text
// as it was written, and are added to those of the first reading, so a view never takes a match away.
import type { WholeWord } from '../../format/entry.js';
import type { Scan } from '../engine/cursor.js';

/** One pass over a text. */
export interface Pass {
  readonly scan: Scan;
  /** Added to the ids that it reports. */
  readonly firstId: number;
  /** By an id that it reports: the ids that this stands for. */
  readonly aliases?: ReadonlyMap<number, readonly number[]>;
  readonly removedIds?: ReadonlySet<number> | undefined;
  /** What it finds matters only beside what other passes find. */
  readonly isAside: boolean;
  readonly isOfPatterns?: boolean;
}

/** A stretch that is read otherwise. Without `text` it stays as it is, but the view must be searched around it. */
export interface Edit {
  start: number;
  end: number;
  text?: string;
}

/** An edit, with all that must be seen to recognise it, is shorter than this. */
export const MAX_EDIT_UNITS = 128;

export interface Decoding {
  /** The first that starts at `from` or later. */
  nextEdit(text: string, from: number): Edit | undefined;
  /** Matches at the end of a text, from wherever more text could make or change an edit. */
  readonly unfinished: RegExp;
}

export interface View {
  readonly decoding: Decoding;
  readonly passes: readonly Pass[];
  /**
   * Most views are searched only around their edits. One that cannot be taken up in the middle of a text is searched
   * throughout: in a stream, in any text that has an edit, or always.
   */
  readonly throughout: 'never' | 'in streams' | 'if edited' | 'always';
  /** A quick test. `traits` are those of engine/cursor.ts, for the text from `from` on. */
  mayHaveEdits(text: string, from: number, traits: number): boolean;
  /** Whether an occurrence of this entry counts in the view. `wholeWord` is the search's. */
  admits(id: number, wholeWord: WholeWord | undefined): boolean;
}

export function decodeAll(decoding: Decoding, text: string): string {
  let decoded = '';
  let copied = 0;
  for (let edit = decoding.nextEdit(text, 0); edit; edit = decoding.nextEdit(text, copied)) {
    decoded += text.slice(copied, edit.start) + (edit.text ?? text.slice(edit.start, edit.end));
    copied = edit.end;
  }
  return decoded + text.slice(copied);
}
