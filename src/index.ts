export { AcorError, type AcorErrorCode } from './format/errors.js';
export { normalizeKeyword } from './format/keyword.js';
