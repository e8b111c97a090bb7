import type { Command, Option } from 'commander';

/** What a run of the program remembers about its command. */
export interface Context {
  exitCode: number;
  /** The exit code of a failure that is not a misuse. */
  failureCode: number;
  debug: boolean;
}

export interface Definition<Flags> {
  /** With its arguments, as in `add <keyword>`. */
  name: string;
  summary: string;
  /** Follows the summary in the command's own help. */
  details?: string;
  flags?: Option[];
  /** Flags that Go ACOR accepts here to no effect, so that scripts may hold them. */
  ignoredFlags?: Option[];
  examples: string[];
  failureCode?: number;
  /** May give an exit code. */
  run(args: string[], flags: Flags): Promise<number | undefined> | Promise<void>;
}

export function defineCommand<Flags>(parent: Command, context: Context, definition: Definition<Flags>): void {
  const { name, summary, details, flags = [], ignoredFlags = [] } = definition;
  const command = parent
    .command(name)
    .summary(summary)
    .description(`${summary[0].toUpperCase()}${summary.slice(1)}.${details ? ` ${details}` : ''}`)
    .addHelpText('after', examples(...definition.examples))
    .action(async () => {
      context.debug = command.opts().debug === true;
      context.failureCode = definition.failureCode ?? context.failureCode;
      context.exitCode = (await definition.run(command.args, command.opts() as Flags)) ?? 0;
    });
  for (const option of flags) command.addOption(option);
  for (const option of ignoredFlags) {
    if (!flags.some(({ long }) => long === option.long)) command.addOption(option.hideHelp());
  }
}

export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`;
}
