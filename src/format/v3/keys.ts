// The names under which a V3 dictionary's values are stored, after the prefix of their hash tag.

/** The three kinds of immutable value. Each has a registry of its ids, which is what a prune walks. */
export type ObjectKind = 'generation' | 'manifest' | 'chunk';

export const ACTIVE_KEY = 'active';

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
