// Writes the snapshot fixtures that are missing for the current formats and engine revision. One that exists is
// never written again: it proves that old files still load.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { DETAILS_FORMAT, PLAIN_FORMAT, POLICY_FORMAT } from '../dist/format/snapshot-file.js';
import { createMatcher } from '../dist/index.js';
import { engineRevision } from '../dist/runtime/engine/checksum.js';

const FIXTURES = 'test/fixtures/snapshots';

function keep(name, bytes) {
  if (!existsSync(`${FIXTURES}/${name}`)) writeFileSync(`${FIXTURES}/${name}`, bytes);
}

const read = (name) => JSON.parse(readFileSync(`${FIXTURES}/${name}`, 'utf8'));

for (const [format, { entries, policy }] of [
  [PLAIN_FORMAT, { entries: read('keywords.json') }],
  [DETAILS_FORMAT, { entries: read('entries.json') }],
  [POLICY_FORMAT, read('policy.json')],
]) {
  const matcher = await createMatcher(entries, { policy });
  keep(`v${format}-keywords.acor`, await matcher.toBytes({ keywordsOnly: true }));
  keep(`v${format}-engine-${engineRevision()}.acor.gz`, gzipSync(await matcher.toBytes()));
}
