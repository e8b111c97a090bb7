// Where a published folder is kept, and the reads that a publisher makes of it.
import {
  decodePointer,
  type FolderPointer,
  filesOf,
  MAX_POINTER_BYTES,
  POINTER_NAME,
} from '../../format/folder-pointer.js';
import { readAtMost, type SnapshotSource } from '../../runtime/matcher/snapshot-input.js';
import { AcorError } from '../../support/errors.js';

/** A directory, or a prefix in a bucket. Names have no slash. A read must see every write that has finished. */
export interface PublishStorage {
  /** Null, undefined, or a 404 or 403 response, where there is no such file. S3 answers 403 unless the caller may list. */
  get(name: string): Promise<SnapshotSource | null | undefined>;
  /** Replaces the file in one step. The host should serve it with these headers. */
  put(
    name: string,
    bytes: Uint8Array<ArrayBuffer>,
    headers: { contentType: string; cacheControl: string },
  ): Promise<unknown>;
  /** The file may be gone already. */
  delete(name: string): Promise<unknown>;
  /** With it, files that an interrupted publisher left behind are deleted too. */
  list?(): Promise<Iterable<{ name: string; modified: Date }>>;
}

/** Gives `undefined` for a file that is missing or damaged. A failure of the storage is thrown. */
export async function readStored<Result>(
  storage: PublishStorage,
  name: string,
  parse: (source: SnapshotSource) => Promise<Result>,
): Promise<Result | undefined> {
  const source = await storage.get(name);
  if (source && 'status' in source && source.status === 403) {
    await source.body?.cancel();
    return undefined;
  }
  try {
    return source ? await parse(source) : undefined;
  } catch (error) {
    if (error instanceof AcorError && (error.code === 'NOT_FOUND' || error.code === 'CORRUPT'))
      return undefined;
    throw error;
  }
}

export function readPointer(
  storage: PublishStorage,
  signal?: AbortSignal,
): Promise<FolderPointer | undefined> {
  return readStored(storage, POINTER_NAME, async (source) =>
    decodePointer(await readAtMost(source, MAX_POINTER_BYTES + 1, signal), POINTER_NAME),
  );
}

export async function canRead(storage: PublishStorage, name: string): Promise<boolean> {
  return (await readStored(storage, name, (source) => readAtMost(source, 1))) !== undefined;
}

/** Whether there is a pointer, and the files of its current version exist. `has` may stand in for reading them. */
export async function isServable(
  storage: PublishStorage,
  has = (name: string): Promise<unknown> => canRead(storage, name),
): Promise<boolean> {
  const pointer = await readPointer(storage);
  return pointer !== undefined && (await Promise.all(filesOf(pointer.current).map(has))).every(Boolean);
}
