// A reader sees a reply's adjacent text parts as one text, and a provider may cut it anywhere, as Anthropic does at
// citations. Each part is searched alone, so a match that crosses a seam is first moved whole into the earlier part.
import { type Editor, type Reader, Spans } from '../editor.js';
import { type Fields, isObject } from '../value.js';

/** How much of a streamed part is read again to learn whether a match may go on in the next. */
const TAIL_LENGTH = 1024;

type TextPart = Fields & { text: string };

function isTextPart(item: unknown): item is TextPart {
  return (
    isObject(item) && (item.type === 'text' || item.type === 'output_text') && typeof item.text === 'string'
  );
}

export function mendParts(finder: Editor, items: unknown[]): unknown[] {
  const mended = [...items];
  for (let first = 0, end = 0; first < items.length; first = end + 1) {
    for (end = first; isTextPart(items[end]); ) end++;
    if (end - first < 2) continue;
    const parts = items.slice(first, end) as TextPart[];
    const whole = parts.map(({ text }) => text).join('');
    const spans = Spans.in(finder, whole);
    let [seam, taken, next] = [0, 0, 0];
    for (const [i, part] of parts.entries()) {
      seam += part.text.length;
      while (next < spans.length && spans[next].end <= seam) next++;
      const cut = spans[next]?.start < seam ? spans[next].end : seam;
      mended[first + i] = { ...part, text: whole.slice(taken, cut) };
      taken = cut;
    }
  }
  return mended;
}

/** How a protocol streams its text parts. */
export interface TextEvents {
  /** `'aside'` is for an event that may come between two parts of one text. */
  roleOf(event: Fields): 'start' | 'delta' | 'end' | 'aside' | 'other';
  partOf(event: Fields): unknown;
  textOf(delta: Fields): string;
  /** One more delta for a part. */
  deltaOf(part: unknown, text: string): Fields;
  withText(delta: Fields, text: string): Fields;
}

interface Seam {
  spans: Spans;
  reader: Reader;
  /** From the event that ends the earlier part. */
  held: Fields[];
  /** The part whose text is now being read after the tail. */
  follower?: unknown;
}

/** Holds the end of a part, and what follows it, only while a match may cross. */
export class StreamSeams {
  readonly #finder: Editor;
  readonly #events: TextEvents;
  #part: unknown;
  #tail = '';
  #seam: Seam | undefined;

  constructor(finder: Editor, events: TextEvents) {
    this.#finder = finder;
    this.#events = events;
  }

  *push(event: Fields): Generator<Fields> {
    const events = this.#events;
    const role = events.roleOf(event);
    const part = events.partOf(event);
    if (!this.#seam && role === 'end' && part === this.#part && this.#tail) {
      const spans = new Spans();
      this.#seam = { spans, reader: this.#finder.open(spans), held: [event] };
      this.#seam.reader.read(this.#tail, false);
    } else if (this.#seam) {
      const seam = this.#seam;
      seam.held.push(event);
      if (role === 'start') seam.follower = part;
      else if (role === 'delta' && part === seam.follower) seam.reader.read(events.textOf(event), false);
      else if (role === 'delta' || role === 'other') seam.reader.read('', true);
    } else {
      if (role === 'delta') {
        this.#tail = ((part === this.#part ? this.#tail : '') + events.textOf(event)).slice(-TAIL_LENGTH);
        this.#part = part;
      }
      yield event;
    }
    if (this.#seam && this.#seam.spans.settled >= this.#tail.length) yield* this.#release(this.#seam);
  }

  *end(): Generator<Fields> {
    while (this.#seam) {
      this.#seam.reader.read('', true);
      yield* this.#release(this.#seam);
    }
  }

  *#release({ spans, held }: Seam): Generator<Fields> {
    const events = this.#events;
    const { length } = this.#tail;
    const overhang =
      (spans.found.find(({ start, end }) => start < length && end > length)?.end ?? length) - length;
    let moved = '';
    const rest = held.map((event) => {
      if (moved.length === overhang || events.roleOf(event) !== 'delta') return event;
      const text = events.textOf(event);
      const wanted = overhang - moved.length;
      moved += text.slice(0, wanted);
      return events.withText(event, text.slice(wanted));
    });
    this.#seam = undefined;
    this.#tail = '';
    if (moved) yield events.deltaOf(this.#part, moved);
    for (const event of rest) yield* this.push(event);
  }
}
