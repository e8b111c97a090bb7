// Bounds the memory of parsed requests. Their size in bytes does not: `{},` is three bytes, and twenty times that
// once parsed. So a request's values are counted first, and it is parsed only if there is room for them.
import { RequestError } from '../request-error.js';

/** A request of no more values is never refused for what others hold, so large writes do not hold up searches. */
const ALWAYS_ADMITTED = 256;
const [QUOTE, COMMA, COLON, OPEN_ARRAY, BACKSLASH, OPEN_OBJECT] = [...'",:[\\{'].map((c) => c.charCodeAt(0));

export class ValueBudget {
  held = 0;

  constructor(readonly maxValues: number) {}
}

/** One request's share of the budget, from its parsing until its answer. */
export class Allowance {
  readonly #budget: ValueBudget;
  #taken = 0;

  constructor(budget: ValueBudget) {
    this.#budget = budget;
  }

  take(values: number): void {
    const { held, maxValues } = this.#budget;
    if (this.#taken + values > maxValues) {
      const message = `the request holds more than this server's limit of ${maxValues} values. Send it in parts`;
      throw new RequestError('RESOURCE_EXHAUSTED', message);
    }
    if (held + values > maxValues && this.#taken + values > ALWAYS_ADMITTED) {
      throw new RequestError('UNAVAILABLE', 'the server is busy with other large requests. Try again');
    }
    this.#taken += values;
    this.#budget.held += values;
  }

  /** `what` names the text in the refusal. */
  parseJson(text: string, what: string): unknown {
    this.take(countJsonValues(text, this.#budget.maxValues));
    try {
      return JSON.parse(text);
    } catch {
      throw new RequestError('INVALID_ARGUMENT', `${what} must be one JSON value`);
    }
  }

  release(): void {
    this.#budget.held -= this.#taken;
    this.#taken = 0;
  }
}

/** Each value but the first, and each field's name, follows one of `[{,:` outside a string. Stops past `most`. */
function countJsonValues(text: string, most: number): number {
  let count = 1;
  for (let i = 0; i < text.length && count <= most; i++) {
    const unit = text.charCodeAt(i);
    if (unit === QUOTE) i = endOfString(text, i);
    else if (unit === COMMA || unit === COLON || unit === OPEN_ARRAY || unit === OPEN_OBJECT) count++;
  }
  return count;
}

function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end !== -1; end = text.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (text.charCodeAt(end - 1 - backslashes) === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return text.length;
}
