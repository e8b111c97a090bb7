// `acor dictionary`: the commands for V3.
import type { Command, Option } from 'commander';
import type { DictionaryFlags } from '../commands/dictionary-session.js';
import { age, shardCount, wholeNumber } from '../flag-values.js';
import { caseFlag, connectionFlags, flag, searchModeFlags } from '../flags.js';
import { wordListFlags } from '../word-list/flags.js';
import { type Context, type Definition, defineCommand, examples } from './define.js';

const reads = () => import('../commands/dictionary-reads.js');
const writes = () => import('../commands/dictionary-writes.js');

const expectedVersion = () =>
  flag('--expected-version <version>', 'write only if this is the current version');
const latest = () => flag('--latest', 'write over whatever version is current').conflicts('expectedVersion');
const allowEmpty = () => flag('--allow-empty', 'accept no keywords, which empties the dictionary');
const shards = () =>
  flag('--shards <count>', 'shards of a new dictionary: 1, 2, 4 ... 256 (default: 1)', shardCount);
const cursor = () => flag('--cursor <cursor>', 'the NextCursor of the page before');
const limit = () => flag('--limit <number>', 'keywords on a page', wholeNumber(1)).default(1000);
const source = () => flag('--source <name>', 'the V2 collection');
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
    summary: 'add keywords; - reads standard input',
    flags: [expectedVersion(), latest(), shards(), ...wordListFlags()],
    examples: ['spam scam', '--words new.csv --column term'],
    run: async (keywords, flags) => (await writes()).change('add', keywords, flags),
  },
  {
    name: 'remove [keywords...]',
    summary: 'remove keywords; - reads standard input',
    flags: [expectedVersion(), latest(), ...wordListFlags()],
    examples: ['spam'],
    run: async (keywords, flags) => (await writes()).change('remove', keywords, flags),
  },
  {
    name: 'replace',
    summary: 'replace all keywords',
    details: 'They come from --words, or as a JSON array on standard input.',
    flags: [
      expectedVersion(),
      latest(),
      allowEmpty(),
      shards(),
      flag('--repair', 'do not read the old version, which has lost data'),
      ...wordListFlags(),
    ],
    ignoredFlags: goFlags(),
    examples: ['--latest --words banned.txt', '--expected-version "$VERSION" < banned.json'],
    run: async (_, flags) => (await writes()).replace(flags),
  },
  {
    name: 'diff',
    summary: 'show what replace would change',
    details: 'The keywords come from --words, or as a JSON array on standard input.',
    flags: wordListFlags(),
    ignoredFlags: goFlags(),
    examples: ['--words banned.txt'],
    run: async (_, flags) => (await reads()).diff(flags),
  },
  {
    name: 'find <text>',
    summary: 'list the keyword of each match; - reads standard input',
    examples: ['"some text"'],
    run: async ([text], flags) => (await reads()).find(text, flags),
  },
  {
    name: 'list',
    summary: 'list one page of keywords',
    flags: [cursor(), limit()],
    ignoredFlags: goFlags(),
    examples: ['--limit 100'],
    run: async (_, flags) => (await reads()).list(flags),
  },
  {
    name: 'export',
    summary: 'print every keyword of one version, sorted',
    flags: [flag('--format <format>', 'the form of the list').choices(['json', 'lines']).default('json')],
    examples: ['> banned.json', '--format lines > banned.txt'],
    run: async (_, flags) => (await reads()).exportKeywords(flags),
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
    ],
    examples: ['--latest --shards 16'],
    run: async (_, flags) => (await writes()).reshard(flags),
  },
  {
    name: 'copy-v2',
    summary: 'replace all keywords with those of a V2 collection',
    flags: [source().makeOptionMandatory(), expectedVersion(), latest(), allowEmpty(), shards()],
    ignoredFlags: goFlags(),
    examples: ['--latest --source banned-v2'],
    run: async (_, flags) => (await writes()).copyV2(flags),
  },
  {
    name: 'prune',
    summary: 'delete old versions that nothing reads',
    flags: [flag('--retain <duration>', 'keep versions younger than this (default: 24h)', age)],
    ignoredFlags: goFlags(),
    examples: [''],
    run: async (_, flags) => (await writes()).prune(flags),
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
}
