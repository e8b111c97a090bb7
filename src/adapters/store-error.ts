import { recognizeAcrossCopies } from '../support/across-copies.js';
import { AcorError } from '../support/errors.js';

/** `refused`: the server answered with an error. `unknown`: no answer came, and it may have run or yet run. */
export type FailureOutcome = 'refused' | 'unknown';

const ERROR_WORD = /^[A-Z][A-Z_]+\b/;
const QUOTED_ARGUMENTS = /,? (?:with args beginning with|command was):.*/s;
const SIZE_CAP = /max request size exceeded/i;
const MAX_MESSAGE_LENGTH = 300;

/**
 * A command that got no reply. It never has a `cause`: clients attach the command's arguments to their
 * errors, and those of AUTH and HELLO are the password.
 */
export class StoreError extends AcorError {
  static {
    recognizeAcrossCopies(StoreError, 'StoreError');
  }

  readonly outcome: FailureOutcome;
  /**
   * The first word of the server's error (`NOPERM`, `READONLY`, `WRONGTYPE`, a script's own), or one of
   * ours: `NETWORK`, `TIMEOUT`, `UNAUTHORIZED`, `TOO_LARGE`, `BAD_RESPONSE`.
   */
  readonly reason: string;

  constructor(outcome: FailureOutcome, reason: string, message: string) {
    super('UNAVAILABLE', message);
    this.outcome = outcome;
    this.reason = reason;
  }
}

/** An error reply of Redis, without the arguments that some of them quote. */
export function refusal(commandName: string, reply: string): StoreError {
  const text = reply.replace(QUOTED_ARGUMENTS, '').slice(0, MAX_MESSAGE_LENGTH);
  if (SIZE_CAP.test(text)) {
    // Upstash gives this answer for a reply that is too large as well, by when the command has run.
    return new StoreError(
      'unknown',
      'TOO_LARGE',
      `${commandName.toUpperCase()} passed the size cap: ${text}`,
    );
  }
  const reason = ERROR_WORD.exec(text)?.[0] ?? 'ERR';
  return new StoreError('refused', reason, `Redis refused ${commandName.toUpperCase()}: ${text}`);
}
