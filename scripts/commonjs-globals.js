// In dist/cjs/, these stand in for the globals of the same names, which Jest's jsdom environment hides.
import { webcrypto } from 'node:crypto';
import { ReadableStream, TransformStream } from 'node:stream/web';
import { pathToFileURL } from 'node:url';
import { TextDecoder, TextEncoder } from 'node:util';

/** The URL of this file's ES module, from which the package's other files are found. */
const moduleUrl = /* @__PURE__ */ (() => pathToFileURL(__filename).href.replace(/(.*)\/cjs\//, '$1/'))();

export {
  moduleUrl as 'import.meta.url',
  ReadableStream,
  TextDecoder,
  TextEncoder,
  TransformStream,
  webcrypto as crypto,
};
