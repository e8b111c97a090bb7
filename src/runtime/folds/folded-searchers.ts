// A matcher or dictionary has one folded searcher for each choice of folds, so its keywords are folded once however
// many ask. They are listed apart from the folds, so that a pool can weigh them without carrying their code.
interface Weighable {
  readonly preparedBytes: number;
}

const searchersBySource = new WeakMap<object, Map<string, Weighable>>();

/** By the folds' names. */
export function foldedSearchersOf<Searcher extends Weighable>(source: object): Map<string, Searcher> {
  if (!searchersBySource.has(source)) searchersBySource.set(source, new Map());
  return searchersBySource.get(source) as Map<string, Searcher>;
}

export function foldedBytesOf(source: object): number {
  let bytes = 0;
  for (const searcher of searchersBySource.get(source)?.values() ?? []) bytes += searcher.preparedBytes;
  return bytes;
}
