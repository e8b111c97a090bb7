// One list with its policy, the verdicts that it must give, and the ways to load it. This file runs in every runtime.

export const ENTRIES = [
  { keyword: 'darn', data: { tags: 'swearing' } },
  { keyword: 'slur', data: { tags: ['swearing', 'hate'], severity: 3 } },
  { keyword: 'casino' },
  { keyword: 'crypto', data: { tags: 'trial' } },
  { keyword: 'fad', data: { tags: 'expired' } },
  { keyword: '스팸', wholeWord: false },
  {
    keyword: 'shoot',
    near: { any: ['school'], within: 20 },
    unless: { any: [/photos?/i], within: 20 },
    data: { severity: 3 },
  },
  { pattern: 'free\\s+(nitro|robux)' },
  { pattern: '\\b(?:\\d[ -]?){12,18}\\d\\b', check: 'luhn', data: { type: 'card' } },
];

export const POLICY = {
  folds: ['moderation'],
  wholeWord: 'auto',
  allow: ['casino royale'],
  rules: [
    { name: 'severe', when: { severity: { atLeast: 3 } }, action: 'block' },
    {
      name: 'swearing',
      when: { tags: 'swearing' },
      context: { channel: { not: ['adults'] } },
      action: 'mask',
    },
    { name: 'cards', when: { type: 'card' }, action: 'mask', replacement: '[card]' },
    { name: 'trial', when: { tags: 'trial' }, action: 'log' },
    { name: 'expired', when: { tags: 'expired' }, action: 'block', until: '2020-01-01' },
  ],
  otherwise: 'review',
};

/** A message and its channel; then the action, the text if it changes, and each match's span and rules. */
export const CASES = [
  ['hello there', undefined, 'pass', undefined, []],
  ['oh darn', undefined, 'mask', 'oh ****', ['3-7 swearing']],
  ['oh D4RN', 'kids', 'mask', 'oh ****', ['3-7 swearing']],
  ['oh darn', 'adults', 'pass', undefined, []],
  ['darning socks', 'kids', 'pass', undefined, []],
  ['😀 slur', 'adults', 'block', '😀 ****', ['3-7 severe']],
  ['darn slur', 'kids', 'block', '**** ****', ['0-4 swearing', '5-9 severe swearing']],
  ['a casino', 'kids', 'review', undefined, ['2-8']],
  ['Casino Royale', 'kids', 'pass', undefined, []],
  ['buy crypto', 'kids', 'pass', undefined, ['4-10 trial']],
  ['a fad', 'kids', 'pass', undefined, []],
  ['스팸입니다', 'kids', 'review', undefined, ['0-2']],
  ['shoot the ball', 'kids', 'pass', undefined, []],
  ['shoot the school', 'kids', 'block', '***** the school', ['0-5 severe']],
  ['school photo shoot', 'kids', 'pass', undefined, []],
  ['FREE  robux', 'kids', 'review', undefined, ['0-11']],
  ['pay 4111 1111 1111 1111', 'kids', 'mask', 'pay [card]', ['4-23 cards']],
  ['pay 4111 1111 1111 1112', 'kids', 'pass', undefined, []],
];

export function outcomesOf(searcher) {
  return CASES.map(([message, channel]) => {
    const { action, text, matches } = searcher.check(message, { context: channel && { channel } });
    const found = matches.map(({ start, end, rules }) => [`${start}-${end}`, ...rules].join(' '));
    return { message, action, text, found };
  });
}

/** `folder` and `file` are URLs, and `cache` is the runtime's own. Gives the outcomes by source. */
export async function outcomesBySource(acor, upstash, { folder, file }, cache) {
  const follow = async (store, options) => {
    const dictionary = await acor.openDictionary({
      store,
      readOnly: true,
      subscribe: false,
      pollIntervalMs: 0,
      ...options,
    });
    const outcomes = outcomesOf(dictionary);
    await dictionary.close();
    return outcomes;
  };
  const fail = () => Promise.reject(new Error('offline'));
  const offline = { reader: () => ({ readHead: fail, read: fail }) };
  return {
    upstash: await follow(upstash, { cache }),
    cache: await follow(offline, { cache, onRefreshError() {} }),
    folder: await follow(acor.publishedStore(folder)),
    file: outcomesOf(await acor.loadMatcher(fetch(file))),
  };
}
