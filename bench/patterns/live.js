// What patterns cost a live dictionary: on each call, and when one is added.
import * as acor from '../../dist/index.js';
import { loadRow, realCall } from '../calls/moderation.js';
import { messagesOf, onEach, race } from '../calls/timing.js';
import { geometricMean, meanMs, median } from '../engine/measure.js';
import { figure, printHead, printRow } from '../engine/report.js';
import { scaleKeywords } from '../engine/workloads.js';
import { readSet } from './sets.js';

const REAL_ROWS = ['en-100', 'moderation', 'moderation/ru', 'moderation/zh', 'en-10k'];

/** Twenty from each of three sets, evenly spaced. */
function sixtyPatterns(corpora) {
  return ['spam', 'secrets', 'identifiers'].flatMap((name) => {
    const sources = readSet(name, corpora);
    return Array.from({ length: 20 }, (_, i) => ({
      pattern: sources[Math.floor((i * sources.length) / 20)],
      caseSensitive: true,
      data: { severity: 1 },
    }));
  });
}

export async function realCallWithPatterns({ corpora, isChosen }) {
  printHead('The real call with 60 patterns, and its share of the speed without them', [
    'Dictionary / text',
    'k messages/s',
    'Whole text, M units/s',
  ]);
  const patterns = sixtyPatterns(corpora);
  // The same dictionary, with the patterns written before its keywords.
  const withPatterns = {
    ...acor,
    async openDictionary(options) {
      const dictionary = await acor.openDictionary(options);
      await dictionary.update({ add: patterns });
      return dictionary;
    },
  };
  const shares = [];
  for (const row of REAL_ROWS.filter(isChosen)) {
    const { keywords, text } = loadRow(row, corpora);
    const messages = messagesOf(text);
    const builds = [await realCall(withPatterns, keywords), await realCall(acor, keywords)];
    const [short, shortWithout] = await race(builds.map(({ call }) => onEach(messages, call)));
    const [whole, wholeWithout] = await race(builds.map(({ call }) => onEach([text], call)));
    shares.push([shortWithout.ratio, wholeWithout.ratio]);
    printRow([
      row,
      `${figure(messages.length / short.ms)} (${shortWithout.ratio.toFixed(2)})`,
      `${figure(text.length / whole.ms / 1000)} (${wholeWithout.ratio.toFixed(2)})`,
    ]);
    for (const { close } of builds) await close();
  }
  printRow(['Geometric mean', ...[0, 1].map((i) => geometricMean(shares.map((row) => row[i])).toFixed(2))]);
}

export async function addingOne() {
  printHead('Adding a pattern to a million keywords, in a memory store', [
    'Cold open, ms',
    'The first pattern is served, ms',
    'A later one, ms',
    'Cold open over the slower',
  ]);
  const options = { store: acor.memoryStore(), name: 'million' };
  const writer = await acor.openDictionary({ ...options, create: true });
  await writer.replace(writer.version, scaleKeywords('hex', 1_000_000));
  let reader;
  const openMs = await meanMs(async () => {
    reader = await acor.openDictionary({ ...options, readOnly: true });
  }, 0);
  const servedMs = [];
  for (let i = 0; i < 6; i++) {
    // From the start of the write, so the writer's work counts too.
    const serve = async () => {
      await writer.update({ add: [new RegExp(`invite${i}\\W+\\w{6,}`)] });
      await reader.refresh();
      if (!reader.contains(`invite${i}: abcdef`)) throw new Error('The pattern is not served.');
    };
    servedMs.push(await meanMs(serve, 0));
  }
  const [first, later] = [servedMs[0], median(servedMs.slice(1))];
  printRow([openMs, first, later, openMs / Math.max(first, later)].map(figure));
  await Promise.all([writer.close(), reader.close()]);
}
