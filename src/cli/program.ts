// The command tree, and what becomes of a command's outcome. Every command's work is imported only
// when it runs, because `acor scan` is timed with its start-up.
import { readFileSync } from 'node:fs';
import { Command, CommanderError } from 'commander';
import { toStandardArguments } from './definitions/arguments.js';
import { defineCollectionCommands } from './definitions/collection.js';
import { type Context, defineCommand, examples } from './definitions/define.js';
import { defineDictionaryCommands } from './definitions/dictionary.js';
import { defineDistributionCommands } from './definitions/distribution.js';
import { defineTextCommands } from './definitions/text.js';
import { EXIT_FAILURE, EXIT_USAGE, Interrupted, UsageError } from './failures.js';
import { connectionFlags, searchModeFlags } from './flags.js';
import { OutputClosed, report, writeOut } from './output.js';

/** Runs one command line and gives its exit code. */
export async function run(args: string[]): Promise<number> {
  const context: Context = { exitCode: 0, failureCode: EXIT_FAILURE, debug: false };
  try {
    const program = createProgram(context);
    await program.parseAsync(toStandardArguments(program, args), { from: 'user' });
    return context.exitCode;
  } catch (error) {
    if (error instanceof OutputClosed) return 0;
    // Commander has printed its own message, or the help that was asked for.
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT_USAGE;
    const { message, stack } = error as Error;
    report(
      context.debug && stack ? stack : message.replace(/open it with allowEmpty$/, 'pass --allow-empty'),
    );
    if (error instanceof Interrupted) return error.exitCode;
    return error instanceof UsageError ? EXIT_USAGE : context.failureCode;
  }
}

export function createProgram(context: Context): Command {
  const program = new Command('acor')
    .description(
      'Find, mask and judge keywords and patterns in text, and manage dictionaries that are shared with Go ACOR.',
    )
    .usage('<command> [flags] [arguments]')
    .exitOverride()
    .enablePositionalOptions()
    .configureOutput({ outputError: (message) => report(message.replace(/^error: /, '').trimEnd()) })
    .addHelpText(
      'after',
      `${examples(
        'acor scan --words banned.txt chat.log',
        'acor check --words rules.csv --policy policy.yml --text "some text"',
        'acor mask --words names.csv --column name < reply.txt',
        'acor dictionary add --addr localhost:6379 --name banned spam scam',
        'acor serve --addr localhost:6379 --name banned --http 8080',
      )}\n\nFlags take one dash or two, before or after the command. See "acor help <command>".`,
    );
  defineTextCommands(program.commandsGroup('Text:'), context);
  defineDictionaryCommands(program.commandsGroup('Dictionaries:'), context);
  defineDistributionCommands(program, context);
  defineCollectionCommands(program.commandsGroup('V1 and V2 collections:'), context);
  defineCommand(program.commandsGroup('Other:'), context, {
    name: 'version',
    summary: 'print the version of acor-wasm',
    ignoredFlags: [...connectionFlags(), ...searchModeFlags()],
    examples: ['acor version'],
    run: () => {
      const { version } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));
      return writeOut(`${version}\n`);
    },
  });
  return program.helpCommand('help [command]', 'show the flags and examples of a command');
}
