// Keywords with a separator between them, on one line or many.
import { Collector, type Reading } from '../entries/collector.js';
import type { ListFile } from '../list-file.js';
import { quote } from '../problems.js';
import { SEPARATORS } from '../shapes.js';
import { readRows, statedDelimiter } from './rows.js';

export async function readSeparated(file: ListFile): Promise<Reading> {
  const stated = statedDelimiter(file);
  const unquoted = stated ? '' : file.text.replace(/"[^"\n]*"/g, '');
  const [commonest, rival] = [...SEPARATORS, '\t']
    .map((separator) => ({ separator, count: unquoted.split(separator).length - 1 }))
    .sort((a, b) => b.count - a.count);
  const delimiter = stated ?? commonest.separator;
  if (rival.count > 0 && rival.count === commonest.count) {
    const reason = `the keywords could be separated by ${quote(delimiter)} or ${quote(rival.separator)}`;
    throw file.error(undefined, reason, { option: 'delimiter' });
  }
  if (rival.count > 0) {
    const line = file.lineAt(file.text.indexOf(rival.separator));
    const reason = `split at ${quote(delimiter)}, and kept ${quote(rival.separator)} inside keywords`;
    file.warn(line, reason, { option: 'delimiter' });
  }
  const collector = new Collector(file);
  for (const { cells, line } of readRows(file, delimiter)) {
    for (const cell of cells) if (cell !== '') collector.add(cell, line);
  }
  return { ...(await collector.finish()), delimiter };
}
