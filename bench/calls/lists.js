// What spans, entries and layers cost, each beside the plainest call that does its job.
import { figure, megabytes, printHead, printRow } from '../engine/report.js';
import { loadWorkload, MILLION_NAMES } from '../engine/workloads.js';
import { sevenFolds } from './moderation.js';
import { messagesOf, onEach, race } from './timing.js';

const share = ({ ratio }) => (1 / ratio).toFixed(2);

export async function spans({ ours, corpora }) {
  const { keywords, text } = loadWorkload('en-large', corpora);
  const matcher = await ours.createMatcher(keywords);
  const [count, ...others] = await race(
    ['count', 'findSpans', 'findMatches'].map((method) => () => matcher[method](text)),
  );
  printHead('On en-large', ['count, M units/s', 'findSpans, share of that', 'findMatches']);
  printRow([figure(text.length / count.ms / 1000), ...others.map(share)]);
}

export async function withEntries({ ours, isChosen }) {
  printHead('A million entries with an integer id each, against the bare list', [
    'Workload',
    'MB more',
    'Scan',
    'Messages',
  ]);
  for (const name of MILLION_NAMES.filter(isChosen)) {
    const { keywords, text } = loadWorkload(name);
    const matchers = [keywords, keywords.map((keyword, id) => ({ keyword, data: { id } }))].map((list) =>
      ours.createMatcherSync(list),
    );
    const extraBytes = matchers[1].memoryBytes - matchers[0].memoryBytes;
    const [, whole] = await race(matchers.map((matcher) => () => matcher.findMatches(text)));
    const messages = messagesOf(text);
    const [, short] = await race(
      matchers.map((matcher) => onEach(messages, (message) => matcher.findMatches(message))),
    );
    printRow([name, megabytes(extraBytes), share(whole), share(short)]);
  }
}

export async function layers({ ours, corpora, isChosen }) {
  printHead(
    'A message against a shared list and a tenant of 20 keywords, as a share of the shared list alone',
    ['Shared list', 'maskText', 'With folds', 'Combined anew for each message'],
  );
  const own = await ours.createMatcher(loadWorkload('en-100', corpora).keywords.slice(0, 20));
  const options = { wholeWord: 'auto' };
  for (const name of ['moderation', 'en-10k', 'en-large', 'domains'].filter(isChosen)) {
    const { keywords, text } = loadWorkload(name, corpora);
    const messages = messagesOf(text.slice(0, 200_000));
    const shared = await ours.createMatcher(keywords);
    const both = ours.combine([shared, own]);
    const folded = await Promise.all(
      [shared, both].map((searcher) => ours.withFolds(searcher, sevenFolds(ours))),
    );
    const masking = (searcherOf) =>
      onEach(messages, (message) => searcherOf().maskText(message, '*', options));
    const [, kept, anew] = await race(
      [() => shared, () => both, () => ours.combine([shared, own])].map(masking),
    );
    const [, withFolds] = await race(folded.map((searcher) => masking(() => searcher)));
    printRow([name, share(kept), share(withFolds), share(anew)]);
  }
}
