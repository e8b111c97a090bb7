// Edits a snapshot file as docs/snapshot-format.md lays it out, and repairs its checksums.
import { Checksum } from '../../dist/runtime/engine/checksum.js';

export const OFFSETS = {
  formatVersion: 8,
  caseSensitive: 12,
  preset: 16,
  keywordCount: 20,
  engineRevision: 24,
  versionBytes: 28,
  tableBytes: 32,
  keywordBytes: 36,
  headerChecksum: 40,
  body: 48,
};

export const readField = (file, name) => Buffer.from(file).readUInt32LE(OFFSETS[name]);

/** A copy of the file, as a Buffer, after `edit`. */
export function edited(file, edit) {
  const copy = Buffer.from(file);
  edit(copy);
  copy.set(new Checksum().update(copy.subarray(0, OFFSETS.headerChecksum)).digest(), OFFSETS.headerChecksum);
  copy.set(new Checksum().update(copy.subarray(0, -8)).digest(), copy.length - 8);
  return copy;
}

export const withField = (file, name, value) =>
  edited(file, (copy) => copy.writeUInt32LE(value, OFFSETS[name]));

export const withRevision = (file, revision) => withField(file, 'engineRevision', revision);
