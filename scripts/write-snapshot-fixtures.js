// Writes the snapshot fixtures of the current format and engine revision. Those of released formats and revisions
// are never written again: they prove that old files still load.
import { readFile, rm, writeFile } from 'node:fs/promises';
import { gzipSync } from 'node:zlib';
import { publishToFolder } from '../dist/cli/folder-publisher.js';
import { FORMAT_VERSION } from '../dist/format/snapshot-file.js';
import { createMatcher } from '../dist/index.js';
import { engineRevision } from '../dist/runtime/engine/checksum.js';

const FIXTURES = 'test/fixtures/snapshots';
const matcher = await createMatcher(JSON.parse(await readFile(`${FIXTURES}/keywords.json`, 'utf8')));
await writeFile(
  `${FIXTURES}/v${FORMAT_VERSION}-keywords.acor`,
  await matcher.toBytes({ keywordsOnly: true }),
);
await writeFile(
  `${FIXTURES}/v${FORMAT_VERSION}-engine-${engineRevision()}.acor.gz`,
  gzipSync(await matcher.toBytes()),
);

const folder = `${FIXTURES}/folder-v${FORMAT_VERSION}`;
await rm(folder, { recursive: true, force: true });
await publishToFolder(folder, matcher, { keywordsOnly: true });
