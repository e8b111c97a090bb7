// The commands that bring a dictionary to other programs.
import type { Command } from 'commander';
import type { CompileFlags } from '../commands/compile.js';
import type { ConsoleFlags } from '../commands/console.js';
import type { PublishFlags } from '../commands/publish.js';
import type { ServeFlags } from '../commands/serve.js';
import { duration, positiveDuration, repeated, wholeNumber } from '../flag-values.js';
import {
  connectionFlags,
  flag,
  matchFlags,
  overlapsFlag,
  presetFlag,
  searchModeFlags,
  sourceFlags,
} from '../flags.js';
import { maxShrinkFlag } from '../max-shrink.js';
import { type Context, defineCommand } from './define.js';

const keywordsOnly = () =>
  flag('--keywords-only', 'leave out the compiled tables: smaller, and slower to load');
const keepVersions = () =>
  flag('--keep-versions <number>', 'prune after writes, keeping this many versions', wholeNumber(1));
const pollInterval = () =>
  flag(
    '--poll-interval <duration>',
    'how often to look for a missed change (default: 30s)',
    positiveDuration,
  );
const accessFlags = () => [
  flag('--people <file>', 'named people with their tokens, roles and dictionaries, in YAML or JSON'),
  flag('--user-header <name>', 'the header in which a trusted proxy names the caller'),
  flag('--sign-out-url <url>', 'where a person signs out of that proxy'),
  flag(
    '--allow-host <name>',
    'answer to this host name, and to no other but loopback; may be repeated',
    repeated,
  ),
  flag('--read-only', 'refuse writes'),
];
const keepAliveTimeout = () =>
  flag(
    '--keep-alive-timeout <duration>',
    "how long an idle connection stays open; keep it above your load balancer's (default: 620s)",
    positiveDuration,
  );

export function defineDistributionCommands(program: Command, context: Context): void {
  defineCommand<CompileFlags>(program, context, {
    name: 'compile',
    summary: 'turn a word list or a collection into a snapshot file',
    flags: [
      flag('-o, --output <file>', 'the file to write, or - for standard output').makeOptionMandatory(),
      keywordsOnly(),
      presetFlag(),
      ...sourceFlags(),
    ],
    examples: [
      'acor compile --words banned.txt --output banned.acor',
      'acor compile --addr localhost:6379 --name banned --keywords-only --output banned.acor',
    ],
    run: async (_, flags) => (await import('../commands/compile.js')).compile(flags),
  });
  defineCommand<PublishFlags>(program, context, {
    name: 'publish <folder>',
    summary: 'keep a dictionary in a folder that any static host can serve',
    flags: [
      flag('--watch', 'publish again whenever the dictionary changes'),
      pollInterval(),
      flag('--retain <duration>', 'how long a replaced file stays for slow clients (default: 10m)', duration),
      flag('--max-file-bytes <number>', "store a snapshot above the host's limit in parts", wholeNumber(1)),
      maxShrinkFlag(),
      keywordsOnly(),
      presetFlag(),
      ...sourceFlags(),
    ],
    examples: [
      'acor publish public/banned --words banned.txt',
      'acor publish public/banned --addr localhost:6379 --name banned --watch',
    ],
    run: async ([folder], flags) => (await import('../commands/publish.js')).publish(folder, flags),
  });
  defineCommand<ServeFlags>(program, context, {
    name: 'serve',
    summary: "check and search texts over HTTP and gRPC, as Go ACOR's servers do",
    details: 'Listens on loopback unless a host is given. Drains on SIGTERM or Ctrl-C.',
    flags: [
      flag('--http <[host:]port>', 'serve HTTP (default: 8080, when --grpc is not given)'),
      flag('--grpc <[host:]port>', 'serve gRPC'),
      flag('--token <token>', 'require this bearer token').env('ACOR_SERVER_TOKEN'),
      ...accessFlags(),
      flag('--expose-entries', 'give out entries and history even when read-only with no token'),
      flag('--pool', 'serve every dictionary of the store, under /dictionaries/NAME'),
      flag(
        '--pool-bytes <number>',
        'the memory that those may take (default: 256 MiB)',
        wholeNumber(1, Number.MAX_SAFE_INTEGER),
      ),
      keepVersions(),
      overlapsFlag(),
      flag('--allow-origin <origin>', 'let pages of this web origin call; may be repeated', repeated),
      flag('--report-hits', "add the matches of check to the dictionary's hits"),
      flag('--log-requests', 'print a line of JSON for each request, without its text'),
      flag('--max-body-bytes <number>', 'the largest request (default: 1 MiB; gRPC 4 MiB)', wholeNumber(1)),
      flag(
        '--max-values <number>',
        'the most values in the requests being answered (default: 1000000)',
        wholeNumber(1),
      ),
      flag('--max-matches <number>', 'the most matches in a reply (default: 500000)', wholeNumber(1)),
      flag(
        '--max-candidates <number>',
        'the most occurrences that a search looks at (default: 2000000)',
        wholeNumber(1),
      ),
      flag('--max-reply-bytes <number>', "the largest search's reply (default: 8 MiB)", wholeNumber(1)),
      flag(
        '--max-buffered-bytes <number>',
        'requests and unread replies held, past which slow clients are cut off (default: 128 MiB)',
        wholeNumber(1),
      ),
      flag(
        '--client-timeout <duration>',
        'how long a client may take to send a request or read a reply (default: 30s)',
        positiveDuration,
      ),
      flag(
        '--request-timeout <duration>',
        'how long a request may wait for Redis (default: 1m)',
        positiveDuration,
      ),
      keepAliveTimeout(),
      flag(
        '--drain-timeout <duration>',
        'how long to wait for requests when stopping (default: 25s)',
        duration,
      ),
      pollInterval(),
      maxShrinkFlag(),
      ...matchFlags(),
      ...searchModeFlags(),
      ...sourceFlags(),
    ],
    examples: [
      'acor serve --addr localhost:6379 --name banned --http 8080 --grpc 9090',
      'ACOR_SERVER_TOKEN=secret acor serve --addr localhost:6379 --name banned --http 0.0.0.0:8080',
      'acor serve --addr localhost:6379 --pool',
      'acor serve --words banned.csv --entries --policy policy.yaml',
      'acor serve --snapshot banned.acor --word-boundary auto --fold moderation --allow places.txt',
    ],
    run: async (_, flags) => (await import('../commands/serve.js')).serve(flags),
  });
  defineCommand<ConsoleFlags>(program, context, {
    name: 'console',
    summary: 'serve a web page on which people edit, try and publish dictionaries',
    details: 'With no flag for Redis and no $ACOR_URL, it serves a sample in memory, which is not kept.',
    flags: [
      flag('--http <[host:]port>', 'where to listen (default: 8081, on loopback)'),
      flag('--token <token>', 'what the page asks for (default: a new one, in the printed link)').env(
        'ACOR_SERVER_TOKEN',
      ),
      ...accessFlags(),
      keepAliveTimeout(),
      keepVersions(),
      ...connectionFlags(),
    ],
    examples: [
      'acor console',
      'acor console --addr localhost:6379 --name banned',
      'ACOR_SERVER_TOKEN=secret acor console --addr localhost:6379 --http 0.0.0.0:8081 --keep-versions 100',
      'acor console --addr localhost:6379 --http 0.0.0.0:8081 --people people.yaml',
    ],
    run: async (_, flags) => (await import('../commands/console.js')).runConsole(flags),
  });
}
