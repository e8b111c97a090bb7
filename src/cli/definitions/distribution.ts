// The commands that bring a dictionary to other programs.
import type { Command } from 'commander';
import type { ServeFlags } from '../commands/serve.js';
import { duration, positiveDuration, repeated, wholeNumber } from '../flag-values.js';
import { flag, searchModeFlags, sourceFlags } from '../flags.js';
import { type Context, defineCommand } from './define.js';

const pollInterval = () =>
  flag(
    '--poll-interval <duration>',
    'how often to look for a missed change (default: 30s)',
    positiveDuration,
  );

export function defineDistributionCommands(program: Command, context: Context): void {
  defineCommand<ServeFlags>(program, context, {
    name: 'serve',
    summary: "answer Go ACOR's HTTP routes and gRPC methods",
    details: 'Listens on loopback unless a host is given. Drains on SIGTERM or Ctrl-C.',
    flags: [
      flag('--http <[host:]port>', 'serve HTTP (default: 8080, when --grpc is not given)'),
      flag('--grpc <[host:]port>', 'serve gRPC'),
      flag('--token <token>', 'require this bearer token').env('ACOR_SERVER_TOKEN'),
      flag('--read-only', 'refuse writes'),
      flag('--allow-origin <origin>', 'let pages of this web origin call; may be repeated', repeated),
      flag('--max-body-bytes <number>', 'the largest request (default: 1 MiB; gRPC 4 MiB)', wholeNumber(1)),
      flag(
        '--request-timeout <duration>',
        'how long a request may wait for Redis (default: 1m)',
        positiveDuration,
      ),
      flag(
        '--drain-timeout <duration>',
        'how long to wait for requests when stopping (default: 25s)',
        duration,
      ),
      pollInterval(),
      ...searchModeFlags(),
      ...sourceFlags(),
    ],
    examples: [
      'acor serve --addr localhost:6379 --name banned --http 8080 --grpc 9090',
      'ACOR_SERVER_TOKEN=secret acor serve --addr localhost:6379 --name banned --http 0.0.0.0:8080',
      'acor serve --snapshot banned.acor',
    ],
    run: async (_, flags) => (await import('../commands/serve.js')).serve(flags),
  });
}
