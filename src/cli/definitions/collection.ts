// Go ACOR's commands for V1 and V2 collections.
import type { Command, Option } from 'commander';
import type { CollectionCommand, CollectionFlags } from '../commands/collection.js';
import { wholeNumber } from '../flag-values.js';
import { allowEmptyFlag, caseFlag, connectionFlags, flag, searchModeFlags } from '../flags.js';
import { wordListFlags } from '../word-list/flags.js';
import { type Context, defineCommand } from './define.js';

const batchFlags = () => [
  flag('--batch-mode <mode>', 'transactional changes all or nothing')
    .choices(['best-effort', 'transactional'])
    .default('best-effort'),
  ...wordListFlags(),
];

const parallelFlags = () => [
  flag('--workers <number>', 'threads (default: 0, one for each core)', wholeNumber(0)),
  flag(
    '--chunk-size <number>',
    'code points in a chunk (default: by the length of the text)',
    wholeNumber(1),
  ),
  flag(
    '--overlap <number>',
    'code points that chunks share (default: enough to lose no match)',
    wholeNumber(0),
  ),
  flag('--boundary <boundary>', 'where a chunk ends').choices(['word', 'sentence', 'line']).default('word'),
];

const matchFlags = () => [
  flag('--match-kind <kind>', 'which matches')
    .choices(['overlapping', 'leftmost-longest'])
    .default('overlapping'),
  flag('-w, --whole-word', 'only matches with no word character beside them'),
];

const migrateFlags = () => [
  flag('--dry-run', 'report what would be done, and change nothing'),
  flag('--keep-old-keys', 'keep the V1 keys, so that migrate-rollback can return to them'),
];

type Row = [args: string, summary: string, example: string, flags?: () => Option[]];

const COMMANDS: Record<CollectionCommand, Row> = {
  add: ['<keyword>', 'add a keyword', 'spam'],
  remove: ['<keyword>', 'remove a keyword', 'spam'],
  'add-many': ['[keywords...]', 'add keywords; - reads standard input', '--words banned.txt', batchFlags],
  'remove-many': ['[keywords...]', 'remove keywords; - reads standard input', 'spam scam', batchFlags],
  find: ['<text>', 'list the keyword of each match', '"some text"'],
  'find-set': ['<text>', 'list each keyword that matches, once', '"some text"'],
  'find-index': ['<text>', 'list where each keyword starts', '"some text"'],
  'find-matches': ['<text>', 'list matches with their spans', '--whole-word "some text"', matchFlags],
  contains: ['<text>', 'tell whether any keyword matches', '"some text"'],
  'find-parallel': ['<text>', 'find, on threads; - reads standard input', '- < book.txt', parallelFlags],
  'find-index-parallel': ['<text>', 'find-index, likewise', '--workers 4 - < book.txt', parallelFlags],
  suggest: ['<prefix>', 'list the keywords that start with a prefix', 'sp'],
  'suggest-index': ['<prefix>', 'suggest, in the form of find-index', 'sp'],
  info: ['', 'count keywords and nodes', ''],
  flush: ['', 'remove every keyword', ''],
  migrate: ['', 'turn a V1 collection into V2', '--keep-old-keys', migrateFlags],
  'migrate-rollback': ['', 'return to the kept V1 keys, losing later writes', ''],
  'schema-version': ['', 'tell whether a collection is V1 or V2', ''],
};

export function defineCollectionCommands(program: Command, context: Context): void {
  for (const [name, [args, summary, example, ownFlags]] of Object.entries(COMMANDS)) {
    defineCommand<CollectionFlags>(program, context, {
      name: `${name} ${args}`.trim(),
      summary,
      flags: [
        caseFlag(),
        ...(/^(find|contains|suggest)/.test(name) ? [allowEmptyFlag()] : []),
        ...searchModeFlags(),
        ...(ownFlags?.() ?? []),
        ...connectionFlags(),
      ],
      examples: [`acor --addr localhost:6379 --name banned ${name} ${example}`.trim()],
      run: async (values, flags) =>
        (await import('../commands/collection.js')).runCollectionCommand(
          name as CollectionCommand,
          values,
          flags,
        ),
    });
  }
}
