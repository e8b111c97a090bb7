import type { CallOptions } from '../../adapters/redis/transport.js';
import type { Matcher } from '../../runtime/matcher/matcher.js';
import type { Verdict } from '../../runtime/policy/verdict.js';
import type { Chunks } from '../../runtime/results/match-stream.js';
import type { CheckOptions } from '../../runtime/searcher.js';
import type {
  FilterOptions,
  Match,
  MatchOptions,
  ParallelOptions,
  Replacement,
  RewriteOptions,
  RewriteResult,
  Rewriter,
  RewriteStreamOptions,
  ScanOptions,
  ScanResult,
  SearchText,
  Segment,
} from '../../runtime/types.js';

/** Every search of a `Matcher`, for keywords that may have to be fetched first. Each call uses one set of them. */
export abstract class AsyncSearcher {
  abstract matcher(options?: CallOptions): Promise<Matcher>;

  async check(text: SearchText, options?: CheckOptions & CallOptions): Promise<Verdict> {
    return (await this.matcher(options)).check(text, options);
  }

  async contains(text: SearchText, options?: FilterOptions & CallOptions): Promise<boolean> {
    return (await this.matcher(options)).contains(text, options);
  }

  async count(text: SearchText, options?: MatchOptions & CallOptions): Promise<number> {
    return (await this.matcher(options)).count(text, options);
  }

  async find(text: SearchText, options?: MatchOptions & CallOptions): Promise<string[]> {
    return (await this.matcher(options)).find(text, options);
  }

  async findSet(text: SearchText, options?: MatchOptions & CallOptions): Promise<string[]> {
    return (await this.matcher(options)).findSet(text, options);
  }

  async findIndex(text: SearchText, options?: MatchOptions & CallOptions): Promise<Map<string, number[]>> {
    return (await this.matcher(options)).findIndex(text, options);
  }

  async findMatches(text: SearchText, options?: MatchOptions & CallOptions): Promise<Match[]> {
    return (await this.matcher(options)).findMatches(text, options);
  }

  async findBatch(texts: Iterable<SearchText>, options?: MatchOptions & CallOptions): Promise<string[][]> {
    return (await this.matcher(options)).findBatch(texts, options);
  }

  async *findStream(chunks: Chunks, options?: MatchOptions & CallOptions): AsyncIterableIterator<Match> {
    yield* (await this.matcher(options)).findStream(chunks, options);
  }

  async findParallel(text: SearchText, options?: ParallelOptions): Promise<string[]> {
    return (await this.matcher(options)).findParallel(text, options);
  }

  async findIndexParallel(text: SearchText, options?: ParallelOptions): Promise<Map<string, number[]>> {
    return (await this.matcher(options)).findIndexParallel(text, options);
  }

  async scan(text: SearchText, options?: ScanOptions & CallOptions): Promise<ScanResult> {
    return (await this.matcher(options)).scan(text, options);
  }

  async segment(text: SearchText, options?: FilterOptions & CallOptions): Promise<Segment[]> {
    return (await this.matcher(options)).segment(text, options);
  }

  async maskText(
    text: SearchText,
    mask?: string,
    options?: RewriteOptions & CallOptions,
  ): Promise<RewriteResult> {
    return (await this.matcher(options)).maskText(text, mask, options);
  }

  async replaceText(
    text: SearchText,
    replacement: Replacement,
    options?: RewriteOptions & CallOptions,
  ): Promise<RewriteResult> {
    return (await this.matcher(options)).replaceText(text, replacement, options);
  }

  async rewriter(replacement: Replacement, options?: RewriteStreamOptions & CallOptions): Promise<Rewriter> {
    return (await this.matcher(options)).rewriter(replacement, options);
  }

  async maskStream(
    mask?: string,
    options?: RewriteStreamOptions & CallOptions,
  ): Promise<TransformStream<string, string>> {
    return (await this.matcher(options)).maskStream(mask, options);
  }

  async replaceStream(
    replacement: Replacement,
    options?: RewriteStreamOptions & CallOptions,
  ): Promise<TransformStream<string, string>> {
    return (await this.matcher(options)).replaceStream(replacement, options);
  }
}
