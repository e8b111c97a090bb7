import { UsageError } from './failures.js';

/** A byte order mark, or two Latin letters with a zero beside each. */
const STARTS_AS_UTF16 = /^(?:\xff\xfe|\xfe\xff|\0?[ -~]\0[ -~]\0)/;

/** Turns bytes into text piece by piece, and refuses bytes that the encoding does not allow. */
export async function* decode(
  chunks: AsyncIterable<Buffer>,
  { label, encoding: named, keepBom = false }: DecodeOptions,
): AsyncGenerator<string> {
  const encoding = named ?? 'utf-8';
  const decoder = new TextDecoder(encoding, { fatal: true, ignoreBOM: keepBom });
  const decodeChunk = (chunk?: Uint8Array) => {
    try {
      // Streaming also avoids Node 20's one-shot path, which reads windows-1252 as ISO 8859-1.
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      throw wrongEncoding(label, encoding);
    }
  };
  let isFirst = true;
  for await (const chunk of chunks) {
    if (isFirst && named === undefined) refuseUtf16(chunk, label);
    isFirst = false;
    yield decodeChunk(chunk);
  }
  yield decodeChunk();
}

interface DecodeOptions {
  label: string;
  encoding: string | undefined;
  keepBom?: boolean;
}

/** Read as UTF-8, UTF-16 would pass for clean text. */
export function refuseUtf16(start: Buffer, label: string): void {
  if (STARTS_AS_UTF16.test(start.toString('latin1', 0, 5))) throw wrongEncoding(label);
}

export function wrongEncoding(label: string, encoding = 'utf-8'): UsageError {
  return new UsageError(
    `${label} is not ${encoding} text. Name its encoding with --text-encoding, ` +
      'such as utf-16le, windows-1252, euc-kr, shift_jis or gb18030',
  );
}

/** The text in UTF-8. What is said to be that already is passed on unchecked. */
export async function* toUtf8(chunks: AsyncIterable<Buffer>, options: DecodeOptions): AsyncGenerator<Buffer> {
  if ((options.encoding ?? 'utf-8') !== 'utf-8') {
    for await (const piece of decode(chunks, options)) yield Buffer.from(piece);
    return;
  }
  let isFirst = true;
  for await (const chunk of chunks) {
    if (isFirst && options.encoding === undefined) refuseUtf16(chunk, options.label);
    isFirst = false;
    yield chunk;
  }
}
