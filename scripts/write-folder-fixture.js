// Writes the fixture of a published folder with details, parts and change files. The committed one is not written
// again: it proves that such a folder still opens.
import { copyFile } from 'node:fs/promises';
import { publishToFolder } from '../dist/cli/folder-publisher.js';
import { createMatcher } from '../dist/index.js';

const FOLDER = 'test/fixtures/snapshots/folder-with-changes';
const OPTIONS = { maxFileBytes: 24_000 };
const words = Array.from({ length: 100 }, (_, index) => `word-${index}-`);

await publishToFolder(FOLDER, await createMatcher([...words, 'ham']), OPTIONS);
await copyFile(`${FOLDER}/acor.json`, `${FOLDER}/earlier.json`);
const entry = { keyword: 'US', caseSensitive: true, data: 840 };
await publishToFolder(FOLDER, await createMatcher([...words, entry]), OPTIONS);
await publishToFolder(FOLDER, await createMatcher([...words, 'eggs', entry]), OPTIONS);
