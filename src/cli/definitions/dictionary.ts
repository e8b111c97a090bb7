// `acor dictionary`: the commands for V3.
import type { Command, Option } from 'commander';
import { MAX_AUTHOR_BYTES, MAX_MESSAGE_BYTES } from '../../format/v3/keys.js';
import type { DictionaryFlags } from '../dictionary/session.js';
import { age, encoding, shardCount, textOfAtMost, version, wholeNumber } from '../flag-values.js';
import {
  allowEmptyFlag,
  caseFlag,
  connectionFlags,
  extraFlags,
  flag,
  matchFlags,
  searchModeFlags,
} from '../flags.js';
import { wordListFlags } from '../word-list/flags.js';
import { type Context, type Definition, defineCommand, examples } from './define.js';
import { messageFlags } from './text.js';

const reads = () => import('../dictionary/reads.js');
const writes = () => import('../dictionary/writes.js');
const history = () => import('../dictionary/history.js');
const catalog = () => import('../dictionary/catalog.js');

const expectedVersion = () =>
  flag('--expected-version <version>', 'write only if this is the current version');
const latest = () => flag('--latest', 'write over whatever version is current').conflicts('expectedVersion');
const allowEmpty = () => flag('--allow-empty', 'accept no keywords, which empties the dictionary');
const allowShrink = () => flag('--allow-shrink', 'accept removing more than half of 100 keywords or more');
const dryRun = () => flag('--dry-run', 'report what would be done, and change nothing');
const shards = () =>
  flag('--shards <count>', 'shards of a new dictionary: 1, 2, 4 ... 256 (default: 1)', shardCount);
const cursor = () => flag('--cursor <cursor>', 'the NextCursor of the page before');
const limit = () => flag('--limit <number>', 'keywords on a page', wholeNumber(1)).default(1000);
const source = () => flag('--source <name>', 'the V2 collection');
const credit = () => [
  flag('--author <name>', 'who makes the change, for the history', textOfAtMost(MAX_AUTHOR_BYTES)).env(
    'ACOR_AUTHOR',
  ),
  flag('-m, --message <text>', 'why, for the history', textOfAtMost(MAX_MESSAGE_BYTES)),
];
const at = () => flag('--at <version>', 'read this version (default: the current one)', version);
const snapshot = () =>
  flag('--snapshot <file|url>', 'take the entries of a snapshot file').conflicts('words');
const repair = () => flag('--repair', 'do not read the current version, which has lost data');
/** Go's six subcommands share one set of flags. */
const goFlags = (): Option[] => [expectedVersion(), allowEmpty(), cursor(), limit(), source()];

const definitions = (): Definition<DictionaryFlags>[] => [
  {
    name: 'create',
    summary: 'create an empty dictionary, unless it exists',
    flags: [shards()],
    examples: ['--shards 16 --case-sensitive'],
    run: async (_, flags) => (await writes()).create(flags),
  },
  {
    name: 'add [keywords...]',
    summary: 'add keywords and patterns; - reads standard input',
    flags: [expectedVersion(), latest(), shards(), ...credit(), ...extraFlags(), ...wordListFlags()],
    examples: [
      'spam scam',
      '-e "free\\s+nitro"',
      '--words new.csv --column term --entries --author dana -m "New scams"',
    ],
    run: async (keywords, flags) => (await writes()).add(keywords, flags),
  },
  {
    name: 'remove [keywords...]',
    summary: 'remove keywords and patterns; - reads standard input',
    flags: [expectedVersion(), latest(), ...credit(), ...extraFlags(), ...wordListFlags()],
    examples: ['spam'],
    run: async (keywords, flags) => (await writes()).remove(keywords, flags),
  },
  {
    name: 'replace',
    summary: 'replace all keywords',
    details: 'They come from --words or --snapshot, or as a JSON array on standard input.',
    flags: [
      expectedVersion(),
      latest(),
      allowEmpty(),
      allowShrink(),
      shards(),
      repair(),
      snapshot(),
      ...credit(),
      ...wordListFlags(),
    ],
    ignoredFlags: goFlags(),
    examples: ['--latest --words banned.txt', '--expected-version "$VERSION" < banned.json'],
    run: async (_, flags) => (await writes()).replace(flags),
  },
  {
    name: 'policy [file]',
    summary: 'print the policy, or set it from a file of JSON or YAML',
    flags: [
      flag('--clear', 'remove the policy'),
      at().conflicts('clear'),
      expectedVersion(),
      latest(),
      ...credit(),
    ],
    examples: ['', 'policy.yml --author dana -m "Mask swearing"', '--clear'],
    run: async ([file], flags) =>
      file === undefined && !flags.clear
        ? (await reads()).policy(flags)
        : (await writes()).setPolicy(file, flags),
  },
  {
    name: 'diff',
    summary: 'show what replace would change',
    details:
      'The keywords come from --words, --snapshot or --to, or as a JSON array on standard input. With --policy alone, they stay.',
    flags: [
      at(),
      flag('--to <version>', 'take the entries of a stored version', version).conflicts([
        'words',
        'snapshot',
        'policy',
      ]),
      snapshot(),
      flag('--sample <file>', 'messages, as acor check reads them: show those whose verdict would change'),
      ...messageFlags(),
      flag('--text-encoding <label>', 'the encoding of the sample (default: utf-8)', encoding),
      ...matchFlags(),
      ...wordListFlags(),
    ],
    ignoredFlags: goFlags(),
    examples: [
      '--words banned.txt',
      '--words banned.txt --sample chat.log --whole-word',
      '--policy next.yml --sample chat.jsonl',
    ],
    run: async (_, flags) => (await import('../dictionary/diff.js')).diff(flags),
  },
  {
    name: 'history',
    summary: 'list commits, newest first',
    flags: [
      flag('--limit <number>', 'commits on a page', wholeNumber(1)).default(20),
      flag(
        '--before <sequence>',
        'the NextBefore of the page before',
        wholeNumber(1, Number.MAX_SAFE_INTEGER),
      ),
    ],
    examples: ['--limit 5'],
    run: async (_, flags) => (await history()).history(flags),
  },
  {
    name: 'rollback <version>',
    summary: 'restore the entries and policy of an old version, undoing all later commits',
    flags: [dryRun(), expectedVersion(), latest(), repair().conflicts('dryRun'), ...credit()],
    examples: ['"$VERSION" --dry-run', '"$VERSION" --author dana -m "Back to before the import"'],
    run: async ([version], flags) => (await history()).rollback(version, flags),
  },
  {
    name: 'undo <version>',
    summary: 'take back what one commit did, and keep later ones',
    flags: [dryRun(), expectedVersion(), latest(), ...credit()],
    examples: ['"$VERSION" --author dana -m "Undo the import"'],
    run: async ([version], flags) => (await history()).undo(version, flags),
  },
  {
    name: 'find <text>',
    summary: 'list the keyword of each match; - reads standard input',
    flags: [allowEmptyFlag()],
    examples: ['"some text"'],
    run: async ([text], flags) => (await reads()).find(text, flags),
  },
  {
    name: 'list',
    summary: 'list one page of keywords',
    flags: [cursor(), limit(), at()],
    ignoredFlags: goFlags(),
    examples: ['--limit 100'],
    run: async (_, flags) => (await reads()).list(flags),
  },
  {
    name: 'export',
    summary: 'print every entry of one version, sorted',
    flags: [
      flag('--format <format>', 'the form of the list').choices(['json', 'csv', 'lines']).default('json'),
      flag('--entries', 'write JSON as an object with the case policy, even if no keyword has details'),
      flag('--no-entries', 'write keywords alone'),
      at(),
    ],
    examples: ['> banned.json', '--format csv > banned.csv'],
    run: async (_, flags) => (await reads()).exportEntries(flags),
  },
  {
    name: 'hits',
    summary: 'show which rules and entries have matched, and which never did',
    details: 'Counts come from the readers that report them, such as acor serve --report-hits.',
    flags: [
      flag('--days <number>', 'UTC days, today included (default: 7)', wholeNumber(1, 30)),
      flag('--rule <name>', 'count only the matches of this rule'),
      flag('--limit <number>', 'entries in each list (default: 100)', wholeNumber(1, 10_000)),
      cursor(),
    ],
    examples: ['--days 30', '--rule trial'],
    run: async (_, flags) => (await reads()).hits(flags),
  },
  {
    name: 'status',
    summary: 'load the dictionary and report on it',
    ignoredFlags: goFlags(),
    examples: [''],
    run: async (_, flags) => (await reads()).status(flags),
  },
  {
    name: 'resolve <operation-id>',
    summary: 'fetch the receipt of a write whose outcome was unknown',
    examples: ['"$OPERATION_ID"'],
    run: async ([id], flags) => (await reads()).resolve(id, flags),
  },
  {
    name: 'reshard',
    summary: 'change the number of shards',
    flags: [
      flag('--shards <count>', 'the new number: 1, 2, 4 ... 256', shardCount).makeOptionMandatory(),
      expectedVersion(),
      latest(),
      ...credit(),
    ],
    examples: ['--latest --shards 16'],
    run: async (_, flags) => (await writes()).reshard(flags),
  },
  {
    name: 'copy-v2',
    summary: 'replace all keywords with those of a V2 collection',
    flags: [
      source().makeOptionMandatory(),
      expectedVersion(),
      latest(),
      allowEmpty(),
      allowShrink(),
      shards(),
      ...credit(),
    ],
    ignoredFlags: goFlags(),
    examples: ['--latest --source banned-v2'],
    run: async (_, flags) => (await writes()).copyV2(flags),
  },
  {
    name: 'prune',
    summary: 'delete old versions that nothing reads',
    flags: [
      flag(
        '--retain <duration>',
        'keep versions younger than this (default: 24h, or 0 with --keep-versions)',
        age,
      ),
      flag('--keep-versions <number>', 'keep this many of the newest versions', wholeNumber(1)),
    ],
    ignoredFlags: goFlags(),
    examples: ['', '--keep-versions 50'],
    run: async (_, flags) => (await writes()).prune(flags),
  },
  {
    name: 'delete',
    summary: 'delete a dictionary with all its versions and history',
    details: 'Asks you to type its name.',
    flags: [flag('--yes', 'do not ask')],
    examples: ['', '--yes'],
    run: async (_, flags) => (await catalog()).remove(flags),
  },
];

export function defineDictionaryCommands(program: Command, context: Context): void {
  const example = (name: string, rest: string) =>
    `acor dictionary ${name.split(' ')[0]} --addr localhost:6379 --name banned ${rest}`.trim();
  const dictionary = program
    .command('dictionary')
    .description('read and change a V3 dictionary')
    .helpCommand(false)
    .addHelpText(
      'after',
      examples(example('replace', '--latest --words banned.txt'), example('find', '"some text"')),
    );
  for (const definition of definitions()) {
    defineCommand(dictionary, context, {
      ...definition,
      flags: [caseFlag(), ...(definition.flags ?? []), ...connectionFlags()],
      ignoredFlags: [...(definition.ignoredFlags ?? []), ...searchModeFlags()],
      examples: definition.examples.map((rest) => example(definition.name, rest)),
    });
  }
  defineCommand<DictionaryFlags>(program, context, {
    name: 'dictionaries',
    summary: 'list the V3 dictionaries of a store',
    flags: connectionFlags(),
    examples: ['acor dictionaries --addr localhost:6379'],
    run: async (_, flags) => (await catalog()).list(flags),
  });
}
