// Keeps a folder that a static host can serve at any instant: a snapshot file is whole before the pointer names
// it, and stays for a while after the pointer has moved on.
import { randomUUID } from 'node:crypto';
import { mkdir, open, readdir, readFile, rename, rm, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import {
  decodePointer,
  encodePointer,
  isSnapshotName,
  POINTER_NAME,
  type Publication,
  snapshotName,
} from '../format/folder-pointer.js';
import { isVersion } from '../format/version.js';
import type { Matcher } from '../runtime/matcher/matcher.js';
import { writeSnapshot } from '../runtime/matcher/snapshot-writer.js';
import { sha256Hex } from '../support/sha256.js';

const RETAIN_MS = 10 * 60_000;
/** Bounds the pointer's size and the folder's. A client that finds its file gone reads the pointer again. */
const MAX_RETAINED = 8;
/** Word lists have no collection, so they share this id, and their keywords decide the rest of the version. */
const WORD_LIST_ID = '0'.repeat(32);

/** What `writeFileAtomically` leaves in a folder when its process is killed. */
const LEFT_OVER = /^\.(acor\.json|[0-9a-f]{32}\.acor)\.[0-9a-f-]{36}\.tmp$/;

export interface PublishOptions {
  keywordsOnly?: boolean;
  /** How long a replaced file stays for clients that hold the old pointer. Default ten minutes. */
  retainMs?: number;
  signal?: AbortSignal;
}

export interface PublishResult {
  /** False when the folder held exactly this already. */
  changed: boolean;
  version: string;
  /** The snapshot file's name within the folder. */
  file: string;
  bytes: number;
  keywords: number;
}

export async function publishToFolder(
  folder: string,
  matcher: Matcher,
  { keywordsOnly, retainMs = RETAIN_MS, signal }: PublishOptions = {},
): Promise<PublishResult> {
  const version = isVersion(matcher.version) ? matcher.version : await versionByContent(matcher, signal);
  const bytes = await writeSnapshot(matcher, { keywordsOnly, version, signal });
  const file = snapshotName(await sha256Hex(bytes));
  signal?.throwIfAborted();

  await mkdir(folder, { recursive: true });
  const isFileWhole = (await readFile(join(folder, file)).catch(() => undefined))?.equals(bytes);
  if (!isFileWhole) await writeFileAtomically(join(folder, file), bytes);

  const before = await readPublications(folder);
  const isCurrent = before[0]?.file === file;
  if (!isCurrent) {
    const now = Date.now();
    const all = [{ version, sequence: Math.max(now, (before[0]?.sequence ?? 0) + 1), file }, ...before];
    // A publication was replaced when the next one was published.
    const isKept = (i: number): boolean =>
      i <= MAX_RETAINED && all[0].sequence < all[i - 1].sequence + retainMs;
    const kept = all.filter((_, i) => i === 0 || isKept(i));
    await writePointer(folder, kept);
    await removeOtherSnapshots(folder, kept, before, now - retainMs);
  }
  return { changed: !(isCurrent && isFileWhole), version, file, bytes: bytes.length, keywords: matcher.size };
}

/** A reader sees the old file or the new one, also after a crash. */
export async function writeFileAtomically(path: string, bytes: Uint8Array, modified?: Date): Promise<void> {
  const temporary = join(dirname(path), `.${basename(path)}.${randomUUID()}.tmp`);
  try {
    const handle = await open(temporary, 'wx');
    try {
      await handle.writeFile(bytes);
      if (modified) await handle.utimes(modified, modified);
      await handle.sync();
    } finally {
      await handle.close();
    }
    await rename(temporary, path);
  } finally {
    await rm(temporary, { force: true });
  }
}

/** The keywords-only form is sorted, so the order of the list does not count. */
async function versionByContent(matcher: Matcher, signal: AbortSignal | undefined): Promise<string> {
  const hash = await sha256Hex(await matcher.toBytes({ keywordsOnly: true, signal }));
  return `${WORD_LIST_ID}.${hash.slice(0, 32)}`;
}

/** A pointer that is missing or damaged is written afresh. */
async function readPublications(folder: string): Promise<Publication[]> {
  try {
    return decodePointer(await readFile(join(folder, POINTER_NAME)), POINTER_NAME);
  } catch {
    return [];
  }
}

/**
 * Hosts make their validators from a file's size and its time in whole seconds. Two pointers of one second would
 * look the same, and a client that saw the first would be told "not modified" for ever.
 */
async function writePointer(folder: string, publications: Publication[]): Promise<void> {
  const path = join(folder, POINTER_NAME);
  const replaced = (await stat(path).catch(() => undefined))?.mtimeMs ?? 0;
  const second = Math.max(Math.floor(Date.now() / 1000), Math.floor(replaced / 1000) + 1);
  await writeFileAtomically(path, encodePointer(publications), new Date(second * 1000));
}

/** A new file that no pointer has named may be another publisher's, about to be named. */
async function removeOtherSnapshots(
  folder: string,
  kept: Publication[],
  before: Publication[],
  orphanedBefore: number,
): Promise<void> {
  for (const name of (await readdir(folder)).filter((name) => isSnapshotName(name) || LEFT_OVER.test(name))) {
    const isNamed = ({ file }: Publication): boolean => file === name;
    if (kept.some(isNamed)) continue;
    const path = join(folder, name);
    const modified = (await stat(path).catch(() => undefined))?.mtimeMs ?? 0;
    if (before.some(isNamed) || modified < orphanedBefore) await rm(path, { force: true });
  }
}
