// Reads a policy: from a file of its own, or from inside a list.
import { isPlainObject } from '../format/fields.js';
import { normalizePolicy, type Policy } from '../format/policy.js';
import type { AcorError } from '../support/errors.js';
import { requireKnownOptions, requireTypes } from '../support/options.js';
import { contentOf, extensionOf, type ListSource } from './content.js';
import { type Path, parseJsonText } from './formats/json-text.js';
import { ListFile } from './list-file.js';

/**
 * Reads a policy from JSON or YAML, or from a JSON export that has one. A file that holds `null` gives null, which in
 * a write clears the policy. `name` is the file's, for its extension and for messages.
 *
 * @example await createMatcher(entries, { policy: await readPolicy(await readFile('policy.yml')) })
 * @throws ListError with the line and the path of the field at fault.
 */
export async function readPolicy(source: ListSource, given: { name?: string } = {}): Promise<Policy | null> {
  requireKnownOptions(given, { name: true });
  requireTypes('string', { name: given.name });
  const options = { name: given.name ?? (source as File | undefined)?.name };
  const file = new ListFile(await contentOf(source, options), options);
  if (!/^[ \t]*[^\s#-]/m.test(file.text)) throw file.error(undefined, 'the file holds no policy');
  const extension = extensionOf(options);
  const isJson = extension === 'json' || (!/^ya?ml$/.test(extension) && /^\s*\{\s*"/.test(file.text));
  const { root, lineOf } = isJson
    ? parseJsonText(file)
    : (await import('./formats/yaml-text.js')).parseYamlText(file);
  if (root === null) return null;
  if (!isPlainObject(root) || !('policy' in root)) return checkPolicy(file, root, lineOf);
  return checkPolicy(file, root.policy, (path) => lineOf(['policy', ...path]));
}

export function checkPolicy(
  file: ListFile,
  value: unknown,
  lineOf: (path: Path) => number | undefined,
): Policy {
  try {
    return normalizePolicy(value);
  } catch (error) {
    const { path = '', message } = error as AcorError;
    const steps = path.match(/\[\d+\]|[^.[]+/g) ?? [];
    throw file.error(
      lineOf(steps.map((step) => (step[0] === '[' ? Number(step.slice(1, -1)) : step))),
      message,
    );
  }
}
