// Sizes a reply before it is encoded, since a million references to one long keyword take little memory.
import { utf8Length } from '../../support/text-length.js';
import { RequestError } from '../request-error.js';

/** What JSON puts around a string in an array. */
const BYTES_PER_STRING = 3;
const NOT_ASCII = /[\x80-\uffff]/;

/** The room that is left in one reply. */
export class ReplyRoom {
  readonly #maxBytes: number;
  #usedBytes = 0;

  constructor({ maxReplyBytes }: { maxReplyBytes: number }) {
    this.#maxBytes = maxReplyBytes;
  }

  /** For what may be left out. Takes nothing when it gives false. */
  tryTake(bytes: number): boolean {
    if (this.#usedBytes + bytes > this.#maxBytes) return false;
    this.#usedBytes += bytes;
    return true;
  }

  take(bytes: number): void {
    if (!this.tryTake(bytes)) throw replyTooLarge(this.#maxBytes);
  }

  takeAll<Item>(items: Item[], bytesOf: (item: Item) => number): Item[] {
    for (const item of items) this.take(bytesOf(item));
    return items;
  }

  /** As many of the first items as there is room for. */
  takeFirst<Item>(items: readonly Item[], bytesOf: (item: Item) => number): Item[] {
    const firstLeftOut = items.findIndex((item) => !this.tryTake(bytesOf(item)));
    return items.slice(0, firstLeftOut === -1 ? undefined : firstLeftOut);
  }
}

export function stringBytes(text: string): number {
  return (NOT_ASCII.test(text) ? utf8Length(text) : text.length) + BYTES_PER_STRING;
}

export function jsonBytes(value: unknown): number {
  return value === undefined ? 0 : stringBytes(JSON.stringify(value));
}

export function replyTooLarge(ceiling: number): RequestError {
  return new RequestError(
    'INVALID_ARGUMENT',
    `the reply is larger than this server's ceiling of ${ceiling} bytes`,
  );
}
