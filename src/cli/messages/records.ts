// Reads the messages of a batch: plain lines, or records of JSON with an id, a context and an expected action.
import { isUtf8 } from 'node:buffer';
import { isPlainObject } from '../../format/fields.js';
import { wrongEncoding } from '../decode.js';
import { toJson } from '../output.js';

export interface RecordFlags {
  textEncoding?: string;
  wholeFile?: boolean;
  field?: string;
  idField?: string;
  context?: Record<string, string[]>;
  contextField?: string;
  expect?: string;
  expectField?: string;
}

export interface Batch {
  /** Absent for a text from the command line. */
  file: string | undefined;
  /** That of the first message, from 1. In an array, the items count as lines. */
  line: number;
  /** A message a line, JSON Lines, one JSON array, or one message. */
  form: 'lines' | 'records' | 'array' | 'text';
  /** The byte that ends a line. */
  separator: number;
  /** UTF-8, not yet checked. */
  bytes: Uint8Array;
}

export interface Message {
  line: number;
  text: string;
  /** A number that JavaScript cannot hold is its digits in `value`, and still a number in `json`. */
  id?: { value: unknown; json: string };
  context?: object;
  expected?: string;
}

/** The reason why a record cannot be used. */
class BadRecord extends Error {}

const ACTIONS = ['pass', 'mask', 'review', 'block'];
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const MAX_NAMED_FIELDS = 20;

/** A line that cannot be read goes to `onProblem`, with its place. Blank lines are passed over. */
export function* messagesOf(
  batch: Batch,
  flags: RecordFlags,
  onProblem: (problem: string) => void,
): Generator<Message> {
  const { file, form } = batch;
  const plain = { context: flags.context, expected: flags.expect };
  let line = batch.line - 1;
  for (const text of linesOf(batch, flags)) {
    const place = form === 'lines' || form === 'records' ? ++line : undefined;
    try {
      if (text === undefined) throw new BadRecord(wrongEncoding('this').message);
      if (form === 'text') yield { line: batch.line, text, ...plain };
      else if (!/\S/.test(text)) continue;
      else if (form === 'lines') yield { line, text, ...plain };
      else if (form === 'records') yield toMessage(parse(text), () => parseExactly(text), line, flags);
      else yield* itemsOf(text, flags, (index, reason) => onProblem(`${file}, item ${index}: ${reason}`));
    } catch (error) {
      if (!(error instanceof BadRecord)) throw error;
      onProblem(`${file}${place === undefined ? '' : `:${place}`}: ${error.message}`);
    }
  }
}

/** Undefined stands for a line that is not UTF-8, in which a keyword could hide. */
function linesOf({ bytes, form, separator }: Batch, { textEncoding }: RecordFlags): (string | undefined)[] {
  const split = (text: string) =>
    form === 'text' || form === 'array' ? [text] : text.split(separator === 0x0a ? /\r?\n/ : '\r');
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  if (textEncoding !== undefined || isUtf8(buffer)) return split(buffer.toString());
  return split(buffer.toString('latin1'))
    .map((line) => Buffer.from(line, 'latin1'))
    .map((line) => (isUtf8(line) ? line.toString() : undefined));
}

function* itemsOf(
  text: string,
  flags: RecordFlags,
  onProblem: (index: number, reason: string) => void,
): Generator<Message> {
  let exact: unknown[] | undefined;
  for (const [index, item] of (parse(text) as unknown[]).entries()) {
    const exactly = () => {
      exact ??= parseExactly(text) as unknown[];
      return exact[index];
    };
    try {
      yield toMessage(item, exactly, index + 1, flags);
    } catch (error) {
      if (!(error instanceof BadRecord)) throw error;
      onProblem(index + 1, error.message);
    }
  }
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message would quote the text.
    throw new BadRecord('this is not valid JSON');
  }
}

/** Ids of chat services have up to 20 digits, which a double would round. This reads such numbers as strings. */
function parseExactly(json: string): unknown {
  const quote = (token: string) => (token[0] !== '"' && isRounded(Number(token)) ? `"${token}"` : token);
  return JSON.parse(json.replace(STRING_OR_NUMBER, quote));
}

function isRounded(value: unknown): boolean {
  return typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER;
}

function toMessage(record: unknown, exactly: () => unknown, line: number, flags: RecordFlags): Message {
  const { field = 'text', idField, contextField, expectField } = flags;
  const text = typeof record === 'string' ? record : requireField(record, field, '--field');
  if (typeof text !== 'string') throw new BadRecord(`the field ${toJson(field)} is not a string`);
  const message: Message = { line, text, id: undefined, context: flags.context, expected: flags.expect };

  const id = idField === undefined ? fieldOf(record, 'id') : requireField(record, idField, '--id-field');
  if (isRounded(id)) {
    const digits = fieldOf(exactly(), idField ?? 'id') as string;
    message.id = { value: digits, json: digits };
  } else if (id !== undefined) message.id = { value: id, json: idToJson(id) };

  const context =
    contextField === undefined
      ? fieldOf(record, 'context')
      : requireField(record, contextField, '--context-field');
  if (isPlainObject(context)) {
    const isExact = !Object.values(context).flat().some(isRounded);
    const own = isExact ? context : (fieldOf(exactly(), contextField ?? 'context') as object);
    message.context = flags.context ? { ...flags.context, ...own } : own;
  } else if (contextField !== undefined && context !== null) {
    throw new BadRecord(`the field ${toJson(contextField)} is not an object`);
  }

  if (expectField !== undefined) {
    const expected = requireField(record, expectField, '--expect-field');
    message.expected = typeof expected === 'string' ? expected.trim().toLowerCase() : '';
    if (!ACTIONS.includes(message.expected))
      throw new BadRecord(`the field ${toJson(expectField)} is not one of ${ACTIONS.join(', ')}`);
  }
  return message;
}

function idToJson(id: unknown): string {
  try {
    return JSON.stringify(id);
  } catch {
    throw new BadRecord('the id is nested too deeply');
  }
}

/** A name with dots is a path, unless the record has a field of that very name. `.` is the record itself. */
function fieldOf(record: unknown, name: string): unknown {
  if (name === '.') return record;
  const own = ownField(record, name);
  return own === undefined && name.includes('.') ? name.split('.').reduce(ownField, record) : own;
}

function ownField(value: unknown, name: string): unknown {
  const has = typeof value === 'object' && value !== null && Object.hasOwn(value, name);
  return has ? (value as Record<string, unknown>)[name] : undefined;
}

function requireField(record: unknown, name: string, flag: string): unknown {
  const value = fieldOf(record, name);
  if (value !== undefined) return value;
  const names = isPlainObject(record) ? Object.keys(record).slice(0, MAX_NAMED_FIELDS) : [];
  const advice = names.length > 0 ? `. Give ${flag} one of ${names.map(toJson).join(', ')}` : '';
  throw new BadRecord(`there is no field ${toJson(name)}${advice}`);
}
