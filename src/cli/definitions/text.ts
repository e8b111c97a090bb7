// The commands that filter files and pipes.
import type { Command, Option } from 'commander';
import type { CheckFlags } from '../commands/check.js';
import type { MaskFlags } from '../commands/mask.js';
import type { ScanFlags } from '../commands/scan.js';
import { EXIT_USAGE } from '../failures.js';
import { contextField, encoding, once, oneCharacter, repeated, wholeNumber } from '../flag-values.js';
import { flag, matchFlags, overlapsFlag, presetFlag, sourceFlags } from '../flags.js';
import { type Context, defineCommand } from './define.js';

const MAX_WORKERS = 256;
const RECORD_OPTIONS = ['field', 'idField', 'contextField', 'expectField'];

const workersFlag = () =>
  flag(
    '--workers <number>',
    'threads that share the lines; 0 is one for each core (default: 1)',
    wholeNumber(0, MAX_WORKERS),
  );

const recordFlags = (): Option[] => [
  flag('--field <name>', 'read JSON Lines, with the text in this field, such as text or message.body', once),
  flag('--id-field <name>', 'the field that identifies a record in the output (default: id)'),
];

/** How the commands that give verdicts read their messages. */
export const messageFlags = (): Option[] => [
  ...recordFlags(),
  flag(
    '--context <name=value>',
    "for the policy's rules, such as channel=kids; may be repeated",
    contextField,
  ),
  flag('--context-field <name>', "the field with a record's own context; . is the record (default: context)"),
];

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
      ...recordFlags(),
      workersFlag(),
      ...textFlags(),
    ],
    examples: [
      'acor scan --words banned.txt --whole-word chat.log',
      'acor scan --words banned.txt --fold accents,leet --allow places.txt chat.log',
      'tail -f app.log | acor scan --addr localhost:6379 --name banned --json',
      'acor scan --snapshot domains.acor --count *.log',
      'acor scan --detect personal-data,secrets -e "INV-\\d{6}" app.log',
      'acor scan --words drugs.csv --entries --field abstract --workers 0 papers.jsonl',
    ],
    failureCode: EXIT_USAGE,
    run: async (files, flags) => (await import('../commands/scan.js')).scan(files, flags),
  });
  defineCommand<CheckFlags>(program, context, {
    name: 'check [files...]',
    summary: "print the policy's verdict on each message",
    details:
      'A message is a line of the files or of standard input, or a record of JSON Lines. ' +
      'Exits 1 if an action is not the expected one, and 2 on an error.',
    flags: [
      flag('--text <text>', 'check this message; may be repeated', repeated).conflicts(RECORD_OPTIONS),
      flag('--whole-file', 'each file is one message').conflicts(['text', ...RECORD_OPTIONS]),
      ...messageFlags(),
      flag('--expect <action>', 'print only the messages that get another action').choices([
        'pass',
        'mask',
        'review',
        'block',
      ]),
      flag('--expect-field <name>', "as --expect, with each record's action in this field").conflicts(
        'expect',
      ),
      workersFlag(),
      ...textFlags(),
    ],
    examples: [
      'acor check --words rules.csv --policy policy.yml --context channel=kids --text "some text"',
      'acor check --words rules.csv --policy policy.yml --expect-field expected cases.jsonl',
      'acor check --addr localhost:6379 --name banned --field message.body --workers 0 chat.jsonl',
    ],
    failureCode: EXIT_USAGE,
    run: async (files, flags) => (await import('../commands/check.js')).check(files, flags),
  });
  defineCommand<MaskFlags>(program, context, {
    name: 'mask [files...]',
    summary: 'copy text to standard output with each match hidden',
    details: 'Reads standard input when no file is named, and writes as it reads.',
    flags: [
      flag('--mask <character>', 'written for each character of a match (default: *)', oneCharacter),
      flag('--replacement <text>', 'written once for each match, instead').conflicts('mask'),
      overlapsFlag('merge'),
      ...textFlags(),
    ],
    examples: [
      'acor mask --words banned.txt --whole-word chat.log',
      'my-program | acor mask --words names.csv --column name --replacement "[redacted]"',
      'acor mask --detect personal-data,secrets app.log',
    ],
    run: async (files, flags) => (await import('../commands/mask.js')).mask(files, flags),
  });
}
