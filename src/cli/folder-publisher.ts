// A directory as the storage of a published folder.
import { randomUUID } from 'node:crypto';
import { mkdir, open, readdir, readFile, rename, rm, stat, utimes } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import {
  ORPHAN_MS,
  type PublishOptions,
  type PublishResult,
  publishDictionary,
} from '../api/publish/publish-dictionary.js';
import { isServable, type PublishStorage } from '../api/publish/storage.js';
import { isPublishedName, POINTER_NAME } from '../format/folder-pointer.js';
import type { Matcher } from '../runtime/matcher/matcher.js';

/** What `writeFileAtomically` leaves behind when its process is killed. */
const TEMPORARY_NAME = /^\.(.+)\.[0-9a-f-]{36}\.tmp$/;

export async function publishToFolder(
  folder: string,
  matcher: Matcher,
  options?: PublishOptions,
): Promise<PublishResult> {
  const storage = directoryStorage(folder);
  const result = await publishDictionary(matcher, storage, options);
  for (const { name, modified } of await storage.list()) {
    const target = TEMPORARY_NAME.exec(name)?.[1] ?? '';
    const isOurs = target === POINTER_NAME || isPublishedName(target);
    if (isOurs && Number(modified) < Date.now() - ORPHAN_MS) await storage.delete(name);
  }
  return result;
}

/** Cheap enough to ask several times a second. */
export function isFolderServable(folder: string): Promise<boolean> {
  return isServable(directoryStorage(folder), (name) => stat(join(folder, name)).catch(ifMissing));
}

function directoryStorage(folder: string): Required<PublishStorage> {
  return {
    get: (name) => readFile(join(folder, name)).catch(ifMissing),
    async put(name, bytes) {
      await mkdir(folder, { recursive: true });
      await writeFileAtomically(join(folder, name), bytes, name === POINTER_NAME ? dateAfter : undefined);
    },
    delete: (name) => rm(join(folder, name), { force: true }),
    async list() {
      const describe = async (name: string) => {
        const stats = await stat(join(folder, name)).catch(() => undefined);
        return stats ? [{ name, modified: stats.mtime }] : [];
      };
      return (await Promise.all((await readdir(folder)).map(describe))).flat();
    },
  };
}

function ifMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT' && error.code !== 'ENOTDIR') throw error;
}

/**
 * Hosts make their validators from a file's size and its time in whole seconds. Two pointers of one second would
 * look the same, and a client that saw the first would be told "not modified" for ever.
 */
async function dateAfter(temporary: string, replaced: string): Promise<void> {
  const before = (await stat(replaced).catch(ifMissing))?.mtimeMs ?? 0;
  const second = Math.max(Math.floor(Date.now() / 1000), Math.floor(before / 1000) + 1);
  await utimes(temporary, second, second);
}

/** A reader sees the old file or the new one, also after a crash. */
export async function writeFileAtomically(
  path: string,
  bytes: Uint8Array,
  beforeRename?: (temporary: string, path: string) => Promise<void>,
): Promise<void> {
  const temporary = join(dirname(path), `.${basename(path)}.${randomUUID()}.tmp`);
  try {
    const handle = await open(temporary, 'wx');
    try {
      await handle.writeFile(bytes);
      await handle.sync();
    } finally {
      await handle.close();
    }
    await beforeRename?.(temporary, path);
    await rename(temporary, path);
  } finally {
    await rm(temporary, { force: true });
  }
}
