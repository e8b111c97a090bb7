// The options that each write takes.
import { hasLoneSurrogate } from '../../format/keyword.js';
import { MAX_AUTHOR_BYTES, MAX_MESSAGE_BYTES } from '../../format/v3/keys.js';
import { isId, requireVersion } from '../../format/version.js';
import {
  type OptionNames,
  requireIntegers,
  requireKnownOptions,
  requireTypes,
} from '../../support/options.js';
import { utf8Length } from '../../support/text-length.js';
import type { CopyOptions, ReplaceOptions, UpdateOptions } from './types.js';

/** One list for every write, so that a caller can give them all the same object. */
const WRITE_OPTIONS: OptionNames<UpdateOptions & CopyOptions & ReplaceOptions> = {
  author: true,
  message: true,
  expectedVersion: true,
  operationId: true,
  onOperationId: true,
  onProgress: true,
  wait: true,
  maxAttempts: true,
  repair: true,
  policy: true,
  allowEmpty: true,
  signal: true,
};

export function requireWriteOptions(options: UpdateOptions & CopyOptions): void {
  requireKnownOptions(options, WRITE_OPTIONS);
  const { author, message, expectedVersion, operationId, maxAttempts } = options;
  const { onOperationId, onProgress, wait, repair, allowEmpty } = options;
  requireTypes('function', { onOperationId, onProgress });
  requireTypes('boolean', { wait, repair, allowEmpty });
  requireNote('author', author, MAX_AUTHOR_BYTES);
  requireNote('message', message, MAX_MESSAGE_BYTES);
  if (expectedVersion !== undefined) requireVersion(expectedVersion, 'expectedVersion');
  if (operationId !== undefined) requireOperationId(operationId);
  if (maxAttempts !== undefined) requireIntegers({ maxAttempts }, 1);
}

export function requireOperationId(operationId: string): void {
  if (!isId(operationId)) throw new TypeError('operationId must be 32 lower-case hex digits');
}

function requireNote(name: string, text: string | undefined, maxBytes: number): void {
  requireTypes('string', { [name]: text });
  if (text === undefined) return;
  if (text.length > maxBytes || utf8Length(text) > maxBytes) {
    throw new RangeError(`${name} must be at most ${maxBytes} bytes`);
  }
  if (hasLoneSurrogate(text)) throw new TypeError(`${name} must be valid Unicode`);
}
