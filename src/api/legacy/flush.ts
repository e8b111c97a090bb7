import { readNodeSets, readV1Keywords } from '../../adapters/legacy/reads.js';
import type { LegacySession } from '../../adapters/legacy/session.js';
import { deleteV1Keys, finishV1Flush, flushV2 } from '../../adapters/legacy/writes.js';
import type { CallOptions } from '../../adapters/redis/transport.js';

/** Empties whichever schema is there, and starts over if a migration or a rollback changes that meanwhile. */
export async function flush(session: LegacySession, options: CallOptions): Promise<void> {
  for (;;) {
    if ((await flushV2(session, options)) || (await flushV1(session, options))) return;
  }
}

/**
 * The keys that lead to others go after them, and those that searches read go last and together: a flush that
 * is cut short leaves searches as they were, and can be run again. False if the collection has become V2.
 */
async function flushV1(session: LegacySession, options: CallOptions): Promise<boolean> {
  const { output, node } = session.keys.v1;
  for await (const nodeSets of readNodeSets(session, await readV1Keywords(session, options), options)) {
    const outputKeys = new Set(nodeSets.flatMap(([, states]) => states.map(output)));
    const keys = [...outputKeys, ...nodeSets.map(([keyword]) => node(keyword))];
    for (const run of session.inScripts(keys)) {
      if (!(await deleteV1Keys(session, run, options))) return false;
    }
  }
  return finishV1Flush(session, options);
}
