// The commands that list a store's dictionaries, and delete one.
import { createInterface } from 'node:readline';
import { deleteDictionary, listDictionaries } from '../../api/upkeep/catalog.js';
import { withStore } from '../connection/connect.js';
import { UsageError } from '../failures.js';
import type { ConnectionFlags } from '../flags.js';
import { interruptible } from '../interrupt.js';
import { printJson, toJson } from '../output.js';
import type { DictionaryFlags } from './session.js';

export function list(flags: ConnectionFlags): Promise<void> {
  if (flags.name !== undefined) throw new UsageError('this lists every dictionary, and takes no --name');
  return interruptible((signal) =>
    withStore(flags, signal, async ({ store }) => {
      const all = await listDictionaries(store, { signal });
      await printJson({
        Dictionaries: all.map(({ name, version, size }) => ({ Name: name, Version: version, Size: size })),
      });
    }),
  );
}

export function remove(flags: DictionaryFlags): Promise<void> {
  // Elsewhere a blank name, such as an unset variable gives, means the default dictionary.
  if (!flags.name?.trim()) throw new UsageError('name the dictionary to delete with --name');
  if (!flags.yes && !process.stdin.isTTY) {
    throw new UsageError(
      'deleting cannot be undone, and there is no terminal to ask. To confirm, pass --yes',
    );
  }
  return interruptible((signal) =>
    withStore(flags, signal, async ({ store, name }) => {
      if (!flags.yes) await confirm(name, signal);
      await printJson({ Name: name, Deleted: await deleteDictionary({ store, name, signal }) });
    }),
  );
}

async function confirm(name: string, signal: AbortSignal): Promise<void> {
  process.stderr.write(
    `This deletes ${toJson(name)} with all its versions and history. Type its name to confirm: `,
  );
  let answer: string | undefined;
  for await (answer of createInterface({ input: process.stdin, terminal: false, signal })) break;
  if (answer?.trim() !== name) throw new UsageError('that is not its name, so nothing was deleted');
}
