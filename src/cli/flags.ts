// The flags that several commands share, and the types that they parse to.
import { Option } from 'commander';
import { LIST_FORMATS } from '../lists/options.js';
import type { FilterOptions, Preset, RewriteOptions } from '../runtime/types.js';
import { UsageError } from './failures.js';
import {
  type DetectorSet,
  detectorSets,
  duration,
  FOLD_CHOICES,
  foldNames,
  positiveDuration,
  repeated,
  wholeNumber,
} from './flag-values.js';
import { type WordListFlags, wordListFlags } from './word-list/flags.js';

export function flag<T>(names: string, description: string, parse?: (text: string, earlier: T) => T): Option {
  const option = new Option(names, description);
  return parse ? option.argParser(parse) : option;
}

export function group(heading: string, options: Option[]): Option[] {
  return options.map((option) => option.helpGroup(heading));
}

export interface ConnectionFlags {
  name?: string;
  addr?: string;
  addrs?: string;
  masterName?: string;
  ringAddrs?: string;
  url?: string;
  db?: number;
  username?: string;
  password?: string;
  tls?: boolean;
  keyPrefix?: string;
  timeout?: number;
  debug?: boolean;
  /** No flag. While Redis is down, commands soon fail, and do not wait for it to return. */
  failsFast?: boolean;
}

export function connectionFlags(): Option[] {
  return group('Redis:', [
    flag('--name <name>', 'the collection (default: default)'),
    flag('--addr <host:port>', 'one server (default: $ACOR_URL, else localhost:6379)'),
    flag('--addrs <list>', 'Cluster nodes, or Sentinels with --master-name'),
    flag('--master-name <name>', 'the master that the Sentinels watch'),
    flag('--ring-addrs <list>', 'Ring nodes, as shard=host:port,...'),
    flag('--url <url>', 'redis://, rediss://, or Upstash https:// with $UPSTASH_REDIS_REST_TOKEN'),
    flag('--db <number>', 'the database (default: 0)', wholeNumber(0)),
    flag('--username <name>', 'the ACL user (default: $ACOR_USERNAME)'),
    flag('--password <password>', 'its password (default: $ACOR_PASSWORD)'),
    flag('--tls', 'connect with TLS'),
    flag('--key-prefix <prefix>', 'put this before every key'),
    flag('--timeout <duration>', 'how long Redis may take to answer (default: 30s)', positiveDuration),
    flag('--debug', 'print the connection, and the stack of an error'),
  ]);
}

export interface SearchModeFlags {
  cache?: boolean;
  preset?: Preset | 'none';
  invalidationPollInterval?: number;
}

export function presetFlag(): Option {
  const presets = ['none', 'speed', 'balanced', 'memory-efficient'];
  return flag('--preset <preset>', 'trade memory for speed').choices(presets);
}

export function presetOf({ preset }: SearchModeFlags): Preset | undefined {
  return preset === 'none' ? undefined : preset;
}

/** The options of `openCollection` that the flags give, under Go's rules for combining them. */
export function collectionMode(flags: SearchModeFlags & { caseSensitive?: boolean }) {
  const { cache, caseSensitive, invalidationPollInterval } = flags;
  const preset = presetOf(flags);
  if (cache && preset) throw new UsageError('give only one of --cache and --preset');
  if (invalidationPollInterval !== undefined && !preset) {
    throw new UsageError('--invalidation-poll-interval needs --preset');
  }
  return { cache, caseSensitive, preset, pollIntervalMs: invalidationPollInterval || undefined };
}

export function searchModeFlags(): Option[] {
  return [
    flag('--cache', 'search a local copy of a V2 collection'),
    presetFlag(),
    flag(
      '--invalidation-poll-interval <duration>',
      'with --preset, poll a V2 collection for changes',
      duration,
    ),
  ];
}

export function caseFlag(): Option {
  return flag('--case-sensitive', 'tell upper case from lower');
}

export interface ListSourceFlags extends WordListFlags {
  words?: string[];
}

/** Entries that need no list. */
export interface ExtraFlags {
  pattern?: string[];
  detect?: DetectorSet[];
}

export function extraFlags(): Option[] {
  return [
    flag('-e, --pattern <pattern>', 'a regular expression; may be repeated', repeated),
    flag(
      '--detect <sets>',
      'ready-made patterns: personal-data, secrets, or both with a comma',
      detectorSets,
    ),
  ];
}

export function allowEmptyFlag(): Option {
  return flag('--allow-empty', 'accept a list or a dictionary that is empty, or was never written to');
}

/** Where a command that can work from any dictionary takes its keywords. */
export interface SourceFlags extends ListSourceFlags, ExtraFlags, ConnectionFlags, SearchModeFlags {
  snapshot?: string;
  published?: string;
  legacy?: boolean;
  /** `serve` answers for every dictionary of the store. */
  pool?: boolean;
  caseSensitive?: boolean;
  allowEmpty?: boolean;
  /** The dictionary of allowed phrases. With it, an address may stand beside a list or a file. */
  allowName?: string;
}

export function sourceFlags(): Option[] {
  return [
    caseFlag(),
    allowEmptyFlag(),
    ...extraFlags(),
    ...wordListFlags(),
    ...group('Other dictionaries:', [
      flag('--snapshot <file|url>', 'a file from acor compile'),
      flag('--published <url>', 'a folder from acor publish'),
      flag('--legacy', '--name is a V1 or V2 collection'),
    ]),
    ...connectionFlags(),
  ];
}

/** What counts as a match, in the commands that search. */
export interface MatchFlags extends SourceFlags {
  wholeWord?: boolean;
  wordBoundary?: Exclude<FilterOptions['wholeWord'], boolean>;
  fold?: string[];
  allow?: string[];
  allowFormat?: WordListFlags['format'];
  allowColumn?: string;
  /** For the commands that rewrite. */
  overlaps?: RewriteOptions['overlaps'];
}

/** Not imported from the search, which would then load at every start. */
const OVERLAPS = ['leftmost-longest', 'merge'] satisfies MatchFlags['overlaps'][];

export function overlapsFlag(usual: MatchFlags['overlaps'] = 'leftmost-longest'): Option {
  return flag(
    '--overlaps <choice>',
    `with merge, hide all that overlapping matches cover (default: ${usual})`,
  ).choices(OVERLAPS);
}

export function matchFlags(): Option[] {
  return [
    flag('-w, --whole-word', 'only matches with no word character beside them'),
    flag(
      '--word-boundary <rule>',
      'where a match needs a boundary; auto suits every script, and domain suits host names',
    ).choices(['auto', 'domain', 'prefix', 'suffix', 'mixed']),
    flag('--fold <names>', `see through spellings and disguises: ${FOLD_CHOICES}`, foldNames),
    flag('--allow <file>', 'a word list of phrases inside which nothing matches; may be repeated', repeated),
    flag('--allow-format <format>', 'the form of that list').choices(LIST_FORMATS),
    flag('--allow-column <name|number>', 'the column of a table that holds those phrases'),
    flag('--allow-name <name>', 'take those phrases from this V3 dictionary instead').conflicts('allow'),
  ];
}
