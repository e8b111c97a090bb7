// The texts of one reply that are still arriving. Every protocol's stream is edited through this.
import type { EditedText } from '../editor.js';
import type { BodyEditor } from '../models/body-editor.js';
import type { TextKind } from '../models/shape.js';
import { Edited, type Fields } from '../value.js';

/** Edits the events of one reply in one protocol. An event that it does not know is a `Refusal`. */
export interface EventEditor {
  push(event: Fields): Iterable<Fields>;
  /** The stream has ended properly, so what is held can no longer become a match. */
  end(): Iterable<Fields>;
  /** The reply has failed. What is held may be the start of a match, and is not let out. */
  fail(): void;
}

interface OpenText<Place> {
  place: Place;
  kind: TextKind;
  rewriter: EditedText;
  given: string;
  edited: string;
  signature?: string;
}

/** A place is what a protocol needs to put the end of a text where it belongs. */
export class OpenTexts<Place> {
  readonly #editor: BodyEditor;
  readonly #texts = new Map<string, OpenText<Place>>();

  constructor(editor: BodyEditor) {
    this.#editor = editor;
  }

  /** Gives what is settled of the text that has this id. */
  push(id: string, place: Place, kind: TextKind, piece: string): Edited {
    const text = this.#texts.get(id) ?? {
      place,
      kind,
      rewriter: this.#editor.rewriter(kind),
      given: '',
      edited: '',
    };
    this.#texts.set(id, text);
    const edited = text.rewriter.push(piece);
    text.given += piece;
    text.edited += edited;
    return new Edited(edited);
  }

  /** Ends the texts at the places that `isEnded` accepts, and gives what each still held. */
  *close(isEnded: (place: Place) => boolean = () => true): Generator<[Place, string]> {
    for (const [id, { place, kind, rewriter, given, edited, signature }] of this.#texts) {
      if (!isEnded(place)) continue;
      this.#texts.delete(id);
      const rest = rewriter.flush();
      this.#editor.noteText(kind, given, edited + rest, signature);
      if (rest !== '') yield [place, rest];
    }
  }

  sign(id: string, signature: string | undefined): void {
    const text = this.#texts.get(id);
    if (text && signature) text.signature = signature;
  }

  /** Forgets what the texts hold back. */
  drop(): void {
    this.#texts.clear();
  }
}
