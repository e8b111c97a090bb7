export type LegacyKeys = ReturnType<typeof legacyKeys>;

/** Every key of a V1 or V2 collection. The braces make its name their hash tag. */
export function legacyKeys(name: string) {
  const key = (suffix: string): string => `{${name}}:${suffix}`;
  return {
    name,
    channel: `acor:invalidate:${name}`,
    migrationLock: key('migration_lock'),
    v1: {
      keyword: key('keyword'),
      prefix: key('prefix'),
      suffix: key('suffix'),
      output: (state: string): string => key(`output:${state}`),
      node: (keyword: string): string => key(`node:${keyword}`),
    },
    v2: { trie: key('trie'), outputs: key('outputs'), nodes: key('nodes') },
  };
}
