// `acor mask`.
import { decode } from '../decode.js';
import { labelOf, readChunks } from '../input.js';
import { writeOut } from '../output.js';
import { pathsOf, prepareTextJob, type TextFlags } from '../source/text-job.js';

export interface MaskFlags extends TextFlags {
  mask?: string;
  replacement?: string;
}

/** Stops at bytes that it cannot read as text: passing them on could let a keyword through. */
export async function mask(files: string[], flags: MaskFlags): Promise<void> {
  const paths = pathsOf(files);
  const { searcher, options: filter } = await prepareTextJob(paths, flags);
  // Choosing among overlapping matches would leave a part of the others in the clear.
  const options = { ...filter, overlaps: flags.overlaps ?? 'merge' };
  for (const path of paths) {
    const { readable, writable } =
      flags.replacement === undefined
        ? searcher.maskStream(flags.mask ?? '*', options)
        : searcher.replaceStream(flags.replacement, options);
    const feed = async () => {
      const writer = writable.getWriter();
      const decoding = {
        label: labelOf(path),
        encoding: flags.textEncoding,
        keepBom: true,
      };
      for await (const text of decode(readChunks(path), decoding)) await writer.write(text);
      await writer.close();
    };
    await Promise.all([feed(), readable.pipeTo(new WritableStream({ write: writeOut }))]);
  }
}
