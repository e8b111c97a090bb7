// What a source's bytes are before they are text: compressed, a workbook, or no list at all.
import type { ReadListOptions } from './options.js';
import { ListError, problemOf } from './problems.js';

export type ListSource = string | Uint8Array | ArrayBuffer | Blob;

/** What a gzip file or a workbook may expand to. A table of a million rows is a fifth of this. */
export const MAX_EXPANDED_BYTES = 256 << 20;
export const TOO_LARGE = `the file expands to more than ${MAX_EXPANDED_BYTES >> 20} MiB`;

/** By a file's first bytes, each as one character. */
const OTHER_FILES = [
  [/^\x89ACOR/, 'a snapshot file, not a list'],
  [/^(?:\x89PNG|\xff\xd8\xff|GIF8[79]a[^\n\r]|RIFF....WEBP)/s, 'a picture, not a list'],
  [/^%PDF-\d/, 'a PDF. Save the list as text or CSV'],
  [/^\xd0\xcf.\xe0\xa1\xb1/, 'an old or password-protected Office file. Save it as .xlsx or CSV'],
  [/^(?:\(\xb5\/\xfd|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\cZ)/, 'an archive other than gzip. Unpack it'],
] as const;
const SIGNATURE_BYTES = 12;

/** The text or bytes of a source, with gzip undone. */
export async function contentOf(source: ListSource, { name }: ReadListOptions): Promise<string | Uint8Array> {
  if (typeof source === 'string') return source;
  let bytes = await bytesOf(source);
  if (signatureOf(bytes).startsWith('\x1f\x8b')) bytes = await gunzip(bytes, name);
  const other = OTHER_FILES.find(([signature]) => signature.test(signatureOf(bytes)));
  if (other) throw new ListError(problemOf(name, undefined, `this is ${other[1]}`));
  return bytes;
}

export function isZip(content: string | Uint8Array): content is Uint8Array {
  return typeof content !== 'string' && signatureOf(content).startsWith('PK\x03\x04');
}

/** In small letters, and without `.gz`. */
export function extensionOf({ name = '' }: ReadListOptions): string {
  return /\.(\w+?)(?:\.gz)?$/.exec(name.toLowerCase())?.[1] ?? '';
}

function signatureOf(bytes: Uint8Array): string {
  return String.fromCharCode(...bytes.subarray(0, SIGNATURE_BYTES));
}

async function bytesOf(source: Exclude<ListSource, string>): Promise<Uint8Array> {
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  if (typeof (source as Blob | undefined)?.arrayBuffer === 'function')
    return new Uint8Array(await (source as Blob).arrayBuffer());
  if (typeof (source as ArrayBuffer | undefined)?.byteLength === 'number')
    return new Uint8Array(source as ArrayBuffer);
  throw new TypeError('a list must be a string of its text, bytes, or a Blob');
}

async function gunzip(bytes: Uint8Array, name: string | undefined): Promise<Uint8Array> {
  const refuse = (reason: string): never => {
    throw new ListError(problemOf(name, undefined, reason));
  };
  const reader = new Blob([bytes as BlobPart])
    .stream()
    .pipeThrough(new DecompressionStream('gzip'))
    .getReader();
  const chunks: Uint8Array[] = [];
  let length = 0;
  for (;;) {
    const { value } = await reader.read().catch(() => refuse('the gzip file is cut short or damaged'));
    if (!value) break;
    length += value.length;
    if (length > MAX_EXPANDED_BYTES) await reader.cancel().finally(() => refuse(TOO_LARGE));
    chunks.push(value);
  }
  const whole = new Uint8Array(length);
  let at = 0;
  for (const chunk of chunks) {
    whole.set(chunk, at);
    at += chunk.length;
  }
  return whole;
}
