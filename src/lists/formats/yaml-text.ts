// Parses YAML to the values that JSON would give.
import { isNode, isScalar, parseDocument, visit } from 'yaml';
import type { ListFile } from '../list-file.js';
import { quote } from '../problems.js';
import type { Document, Path } from './json-text.js';

export function parseYamlText(file: ListFile): Document {
  // The library's own check for repeated names takes quadratic time.
  const document = parseDocument(file.text, {
    uniqueKeys: false,
    prettyErrors: false,
    stringKeys: true,
    merge: true,
  });
  const refuse = (offset: number, reason: string): never => {
    throw file.error(file.lineAt(offset), `not valid YAML (${reason.slice(0, 100)})`);
  };
  // One of the warnings is for `- !spam`, whose keyword would be taken for a tag.
  for (const { pos, message } of [...document.errors, ...document.warnings]) refuse(pos[0], message);
  visit(document, {
    // `007` and `1.10` are text, since a number would not give them back. So is the keyword `null`.
    Scalar(key, node) {
      const { value, source = '' } = node;
      const isRespelled = typeof value === 'number' && String(value) !== source && !/^\d\.0+$/.test(source);
      if (isRespelled || (typeof key === 'number' && value === null)) node.value = source;
    },
    Alias(_, { source, range }) {
      if (!file.text.includes(`&${source}`))
        refuse(range?.[0] ?? 0, `put quotes around ${quote(`*${source}`)}`);
    },
    Map(_, { items }) {
      const names = new Set<unknown>();
      for (const { key } of items) {
        if (!isScalar(key)) continue;
        if (names.has(key.value)) refuse(key.range?.[0] ?? 0, `${quote(String(key.value))} is given twice`);
        names.add(key.value);
      }
    },
  });
  const lineOf = (path: Path): number => {
    const node = path.length === 0 ? document.contents : document.getIn(path, true);
    if (isNode(node) && node.range) return file.lineAt(node.range[0]);
    return path.length === 0 ? 1 : lineOf(path.slice(0, -1));
  };
  try {
    return { root: document.contents === null ? [] : document.toJS(), lineOf, isYaml: true };
  } catch (error) {
    return refuse(0, (error as Error).message);
  }
}
