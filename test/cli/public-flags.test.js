// A release is a promise. Lines may be added to public-flags.txt (`npx vitest run public-flags -u`); none may go.
import { expect, test } from 'vitest';
import { createProgram } from '../../dist/cli/program.js';

function commandsOf(parent, path = 'acor') {
  return parent.commands.flatMap((command) =>
    command.commands.length > 0
      ? commandsOf(command, `${path} ${command.name()}`)
      : { command, name: `${path} ${command.name()}` },
  );
}

/** One line for each fact about a flag, so that a new choice adds a line and changes none. */
function factsOf(option) {
  const { long, short, required, mandatory, defaultValue, envVar, argChoices = [] } = option;
  return [
    [short, long, required && 'VALUE'].filter(Boolean).join(' '),
    ...(mandatory ? [`${long} is required`] : []),
    ...(defaultValue === undefined ? [] : [`${long} defaults to ${defaultValue}`]),
    ...(envVar ? [`${long} defaults to $${envVar}`] : []),
    ...argChoices.map((choice) => `${long} ${choice}`),
  ];
}

test('the commands and their flags are the recorded ones', async () => {
  const sections = new Map();
  const groups = new Map();
  for (const { command, name } of commandsOf(createProgram({}))) {
    const args = command.registeredArguments.map(({ required, variadic }) =>
      (required ? 'ARGUMENT' : '[ARGUMENT]').concat(variadic ? '...' : ''),
    );
    const lines = command.options.filter((option) => !option.helpGroupHeading).flatMap(factsOf);
    for (const heading of new Set(command.options.flatMap((option) => option.helpGroupHeading ?? []))) {
      const facts = command.options.filter((option) => option.helpGroupHeading === heading).flatMap(factsOf);
      // A group is recorded once, which holds only if it is the same in every command.
      expect(facts, `${heading} in ${name}`).toEqual(groups.get(heading) ?? facts);
      groups.set(heading, facts);
      lines.push(`and ${heading.slice(0, -1)}`);
    }
    sections.set([name, ...args].join(' '), lines);
  }
  for (const [heading, facts] of groups) sections.set(heading.slice(0, -1), facts);
  const record = [...sections].map(([title, lines]) => `# ${title}\n${lines.toSorted().join('\n')}\n`);
  await expect(record.sort().join('\n')).toMatchFileSnapshot('public-flags.txt');
});
