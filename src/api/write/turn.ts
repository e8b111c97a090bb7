// Under steady small writes, a prune would never find the dictionary idle, and a slow write would lose every race.
// Either may claim the next turn, and `update` waits while another has it. It is advice: nothing is safe because of it.
import type { CollectionWriter } from '../../adapters/store.js';
import { randomId } from '../../format/version.js';
import { abortable } from '../../support/abort.js';
import { cleanUp } from '../../support/tasks.js';

/** How long a claim lasts, and the longest that one attempt at a write waits for the claims of others. */
export const TURN_MS = 2000;

export class Turn {
  readonly owner = randomId();
  readonly #writer: CollectionWriter;
  #claimed: Promise<void> | undefined;

  constructor(writer: CollectionWriter) {
    this.#writer = writer;
  }

  /** Takes the turn if it is free, or extends it. */
  claim(signal: AbortSignal): Promise<void> {
    return abortable(() => (this.#claimed = this.#writer.claimTurn(this.owner, TURN_MS)), signal);
  }

  /** Never fails. */
  async release(): Promise<void> {
    const claimed = this.#claimed;
    this.#claimed = undefined;
    if (claimed) await cleanUp(claimed, () => this.#writer.claimTurn(this.owner, 0));
  }
}
