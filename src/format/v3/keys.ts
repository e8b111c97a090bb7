// The names under which a V3 dictionary's values are stored, after the prefix of their hash tag.

/**
 * The kinds of immutable value. Each has a registry of its ids, which is what a prune walks. Go does not know
 * `detail`, so its prune leaves those values alone.
 */
export const OBJECT_KINDS = ['generation', 'manifest', 'chunk', 'detail'] as const;
export type ObjectKind = (typeof OBJECT_KINDS)[number];

export const ACTIVE_KEY = 'active';
export const LEDGER_KEY = 'ledger';
/** How many commits the log holds, and how long the notes on one may be. */
export const LOG_LENGTH = 1000;
export const MAX_AUTHOR_BYTES = 256;
export const MAX_MESSAGE_BYTES = 2048;

export function objectKey(kind: ObjectKind, id: string): string {
  return `${kind === 'generation' ? 'gen' : kind}:${id}`;
}

export function registryKey(kind: ObjectKind): string {
  return `${kind}s`;
}

/** Holds the version's sequence number, and exists only once it was committed. */
export function committedKey(version: string): string {
  return `committed:${version}`;
}

export function receiptKey(operationId: string): string {
  return `op:${operationId}`;
}

/** The log is a ring of plain keys: it is bounded without deletes, and MGET is enough to read it. */
export function logKey(sequence: number): string {
  return `log:${sequence % LOG_LENGTH}`;
}
