// The commands that filter files and pipes.
import type { Command, Option } from 'commander';
import type { MaskFlags } from '../commands/mask.js';
import type { ScanFlags } from '../commands/scan.js';
import { EXIT_USAGE } from '../failures.js';
import { encoding, oneCharacter } from '../flag-values.js';
import { flag, matchFlags, overlapsFlag, presetFlag, sourceFlags } from '../flags.js';
import { type Context, defineCommand } from './define.js';

const textFlags = (): Option[] => [
  ...matchFlags(),
  flag('--text-encoding <label>', 'the encoding of the text (default: utf-8)', encoding),
  presetFlag(),
  ...sourceFlags(),
];

export function defineTextCommands(program: Command, context: Context): void {
  defineCommand<ScanFlags>(program, context, {
    name: 'scan [files...]',
    summary: 'print each match as file:line:column:match',
    details: 'Reads standard input when no file is named. Exits 0 on a match, 1 on none and 2 on an error.',
    flags: [
      flag('--json', 'print each match as a line of JSON'),
      flag('-c, --count', 'print only the number of matches in each file'),
      flag('-q, --quiet', 'print nothing, and stop at the first match').conflicts(['json', 'count']),
      flag('--longest', 'of overlapping matches, keep the leftmost and longest'),
      flag('--color <when>', 'colour the output').choices(['auto', 'always', 'never']).default('auto'),
      ...textFlags(),
    ],
    examples: [
      'acor scan --words banned.txt --whole-word chat.log',
      'acor scan --words banned.txt --fold accents,leet --allow places.txt chat.log',
      'tail -f app.log | acor scan --addr localhost:6379 --name banned --json',
      'acor scan --snapshot domains.acor --count *.log',
    ],
    failureCode: EXIT_USAGE,
    run: async (files, flags) => (await import('../commands/scan.js')).scan(files, flags),
  });
  defineCommand<MaskFlags>(program, context, {
    name: 'mask [files...]',
    summary: 'copy text to standard output with each match hidden',
    details: 'Reads standard input when no file is named, and writes as it reads.',
    flags: [
      flag('--mask <character>', 'written for each character of a match (default: *)', oneCharacter),
      flag('--replacement <text>', 'written once for each match, instead').conflicts('mask'),
      overlapsFlag(),
      ...textFlags(),
    ],
    examples: [
      'acor mask --words banned.txt --whole-word chat.log',
      'my-program | acor mask --words names.csv --column name --replacement "[redacted]"',
    ],
    run: async (files, flags) => (await import('../commands/mask.js')).mask(files, flags),
  });
}
