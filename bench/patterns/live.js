// What patterns cost a live dictionary: on each call, and when one is added.
import { execFileSync } from 'node:child_process';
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
    'The write, ms',
    "A reader's refresh, ms",
    'Cold open over the refresh',
    'Loading the pattern code, once, ms',
  ]);
  const options = { store: acor.memoryStore(), name: 'million' };
  const writer = await acor.openDictionary({ ...options, create: true });
  await writer.replace(writer.version, scaleKeywords('hex', 1_000_000));
  let reader;
  const openMs = await meanMs(async () => {
    reader = await acor.openDictionary({ ...options, readOnly: true });
  }, 0);
  const [writeMs, refreshMs] = [[], []];
  for (let i = 0; i < 7; i++) {
    writeMs.push(await meanMs(() => writer.update({ add: [new RegExp(`invite${i}\\W+\\w{6,}`)] }), 0));
    const serve = async () => {
      await reader.refresh();
      if (!reader.contains(`invite${i}: abcdef`)) throw new Error('The pattern is not served.');
    };
    refreshMs.push(await meanMs(serve, 0));
  }
  printRow([openMs, median(writeMs), median(refreshMs), openMs / median(refreshMs), loadingMs()].map(figure));
  await Promise.all([writer.close(), reader.close()]);
}

/** What the first pattern costs a process that has searched for keywords. */
function loadingMs() {
  const program = `
    const { createMatcher } = await import(${JSON.stringify(import.meta.resolve('../../dist/index.js'))});
    (await createMatcher(['invite'])).contains('invite');
    const start = performance.now();
    (await createMatcher([/invite\\d+/])).contains('invite1');
    console.log(performance.now() - start);`;
  return Number(execFileSync(process.execPath, ['--input-type=module', '--eval', program]));
}
