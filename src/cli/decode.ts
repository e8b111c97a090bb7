import { UsageError } from './failures.js';

/**
 * Turns bytes into text piece by piece, and refuses bytes that the encoding does not allow.
 * `flag` is the option that names the encoding.
 */
export async function* decode(
  chunks: AsyncIterable<Uint8Array>,
  { label, encoding = 'utf-8', flag, keepBom = false }: DecodeOptions,
): AsyncGenerator<string> {
  const decoder = new TextDecoder(encoding, { fatal: true, ignoreBOM: keepBom });
  const decodeChunk = (chunk?: Uint8Array) => {
    try {
      // Streaming also avoids Node 20's one-shot path, which reads windows-1252 as ISO 8859-1.
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      throw wrongEncoding(label, encoding, flag);
    }
  };
  for await (const chunk of chunks) yield decodeChunk(chunk);
  yield decodeChunk();
}

interface DecodeOptions {
  label: string;
  encoding: string | undefined;
  flag: string;
  keepBom?: boolean;
}

export function wrongEncoding(label: string, encoding: string, flag: string): UsageError {
  return new UsageError(
    `${label} is not ${encoding} text. Name its encoding with ${flag}, ` +
      'such as utf-16le, windows-1252, euc-kr, shift_jis or gb18030',
  );
}
