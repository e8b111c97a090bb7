// Polls in batches: the reads of `active` that begin in one tick, for any dictionaries of a store, are sent together.
import { abortable } from '../../support/abort.js';
import type { CallOptions, Outcome, PlainCommand, Transport } from './transport.js';

export class PointerReads {
  readonly #transport: Transport;
  #next: { commands: PlainCommand[]; outcomes: Promise<Outcome<Uint8Array>[]> } | undefined;

  constructor(transport: Transport) {
    this.#transport = transport;
  }

  /** A command each, since the keys of two dictionaries may live on different nodes. */
  async send(command: PlainCommand, { signal }: CallOptions): Promise<Outcome<Uint8Array>> {
    signal?.throwIfAborted();
    this.#next ??= this.#gather(signal);
    const { commands, outcomes } = this.#next;
    const index = commands.push(command) - 1;
    return (await abortable(() => outcomes, signal))[index];
  }

  /** One caller's signal cancels the request only if nobody else has joined it. */
  #gather(signal: AbortSignal | undefined) {
    const commands: PlainCommand[] = [];
    const outcomes = Promise.resolve().then(() => {
      this.#next = undefined;
      return this.#transport.batchBytes(commands, commands.length === 1 ? { signal } : {});
    });
    return { commands, outcomes };
  }
}
