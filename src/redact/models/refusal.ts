import { AcorError } from '../../support/errors.js';

/** Why a request or a reply may not go on. Its message quotes none of the text. */
export class Refusal extends TypeError {
  readonly code: 'blocked' | 'unsearchable';

  constructor(code: Refusal['code'], message: string) {
    super(message);
    this.code = code;
  }

  /** Undefined for a failure that is not about the text. */
  static of(error: unknown): Refusal | undefined {
    if (error instanceof Refusal) return error;
    const isPastLimit = error instanceof AcorError && error.code.endsWith('_LIMIT');
    return isPastLimit ? new Refusal('unsearchable', error.message) : undefined;
  }

  /** An error that the clients of OpenAI and Anthropic both read. */
  toJSON(): object {
    const { code, message } = this;
    return { type: 'error', error: { type: 'invalid_request_error', code, message, param: null } };
  }
}

const UTF8 = /^(?:utf-?8|us-ascii)$/i;

/** Bytes in another encoding would pass unread. */
export function requireUtf8(bytes: Uint8Array, contentType: string, what: string): string {
  try {
    if (isUtf8(contentType)) return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    // It is refused below.
  }
  throw new Refusal('unsearchable', `${what} is not UTF-8, so it cannot be searched`);
}

export function isUtf8(contentType: string): boolean {
  return UTF8.test(/charset="?([^";\s]*)/i.exec(contentType)?.[1] ?? 'utf-8');
}
