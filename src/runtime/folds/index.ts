// Loaded on demand, for a policy that names folds.
import { FoldChoice } from './fold-choice.js';
import { foldsNamed } from './folds.js';

export function chooseFolds(names: readonly string[], caseSensitive: boolean): FoldChoice {
  return new FoldChoice(names.flatMap(foldsNamed), caseSensitive);
}
