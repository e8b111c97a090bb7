import { recognizeAcrossCopies } from '../../support/across-copies.js';
import type { PaceOptions } from '../../support/pacer.js';
import { PLAN, type Plan } from '../plan/plan.js';
import { Searcher } from '../searcher.js';
import type { Matcher } from './matcher.js';

/** @internal Work that must be done on a matcher before it serves. If it fails, the matcher does not serve. */
export type Preparer = (matcher: Matcher, pace: PaceOptions) => Promise<void>;

/** Searches with whichever matcher is current when a search begins. */
export abstract class LiveSearcher<Data = unknown> extends Searcher<Data> {
  static {
    recognizeAcrossCopies(LiveSearcher, 'LiveSearcher');
  }

  abstract get matcher(): Matcher<Data>;
  /** @internal */
  abstract get preparers(): Set<Preparer>;

  /** @internal */
  [PLAN](usesPolicy: boolean): Plan {
    return this.matcher[PLAN](usesPolicy);
  }
}
