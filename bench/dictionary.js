// A million keywords in Redis on loopback: opening, following changes, and memory.
//   node bench/dictionary.js [shared] [hex] [korean] [entries] [pattern] [rules] [unused-rule] [long-life]
// With no argument, all of them.
// The writer and each reader are processes of their own, and while one is timed the others wait.
import { startRedis } from '../test/support/redis-server.js';
import { startRole } from './dictionary/role.js';
import { inTurns, median } from './engine/measure.js';

const PATTERNS = ['shared', 'hex', 'korean'];
const OPENS = 5;
const FEW_OPENS = 3;
const CHANGES = 10;
const REFRESHES = 10_000;
const MIB = 2 ** 20;

const ms = (value) => `${value.toFixed(value < 100 ? 1 : 0)} ms`;
const share = (part, whole) => `1/${Math.floor(whole / part)} (${ms(part)}, ${ms(whole)})`;

async function measureChanges(writer, reader) {
  const times = { add: [], remove: [] };
  for (let round = 0; round < CHANGES; round++) {
    for (const action of ['add', 'remove']) {
      await writer('changeOne', action);
      times[action].push(await reader('refresh'));
    }
  }
  return Math.max(median(times.add), median(times.remove));
}

async function measureLayout(url, writer, pattern) {
  await using(startRole('reader', url), async (reader) => {
    await reader('prepare', pattern);
    const [create, open] = await inTurns([() => reader('timeCreateMatcher'), () => reader('open')], OPENS);
    const change = await measureChanges(writer, reader);
    const speed = await reader('compareWithFreshBuild');
    print(
      'Cold open, against createMatcher',
      `${open.ratio.toFixed(2)}x (${ms(open.ms)}, ${ms(create.ms)})`,
      '2x',
    );
    print('One-keyword change, of a cold open', share(change, open.ms), '1/20');
    print('Search speed after the changes', `${(speed * 100).toFixed(0)}% of a fresh build`, '90%');
  });
}

/** In a new process, which holds nothing but its dictionary. */
async function measureReplacement(url, writer, pattern) {
  await using(startRole('reader', url), async (reader) => {
    await reader('open');
    await writer('changeOne', 'add');
    await reader('refresh');
    const replace = await writer('fill', pattern, 1);
    const { stall, build } = await reader('refreshWatchingEventLoop');
    print('Longest stall, of a rebuild', share(stall, build), '1/20');
    print('Peak RSS: open, add, replace', `${Math.round((await reader('peakBytes')) / MIB)} MiB`, '400 MiB');
    print('Writing the replacement', ms(replace));
  });
}

async function measurePattern(url, writer, pattern) {
  await writer('open', 16);
  await writer('fill', pattern, 0);
  console.log(`\n1,000,000 keywords, ${pattern}, 16 shards`);
  await measureLayout(url, writer, pattern);
  await writer('reshard', 1);
  console.log(`\n1,000,000 keywords, ${pattern}, 1 shard`);
  await measureLayout(url, writer, pattern);
  await measureReplacement(url, writer, pattern);
}

/** The same million keywords, bare and with an integer id each, on a server each. */
async function measureEntries(url, writer) {
  const other = await startRedis();
  const [bareWriter, bareReader, reader] = [
    startRole('writer', other.url),
    startRole('reader', other.url),
    startRole('reader', url),
  ];
  try {
    await bareWriter.call('open', 16);
    await writer('open', 16);
    const writes = [await bareWriter.call('fill', 'hex', 0), await writer('fillWithIds', 'hex')];
    const [bare, open] = await inTurns(
      [bareReader, reader].map((role) => () => role.call('open')),
      OPENS,
    );
    const changes = [];
    for (let round = 0; round < CHANGES; round++) {
      await writer('changeOneId');
      changes.push(await reader.call('refresh'));
    }
    console.log('\n1,000,000 entries with an id each, hex, 16 shards');
    print(
      'Cold open, against the bare list',
      `${open.ratio.toFixed(2)}x (${ms(open.ms)}, ${ms(bare.ms)})`,
      '2x',
    );
    print("One entry's change, of a cold open", share(median(changes), open.ms), '1/20');
    print('Writing them, and the bare list', `${ms(writes[1])}, ${ms(writes[0])}`);
  } finally {
    await Promise.all([bareWriter, bareReader, reader].map((role) => role.stop()));
    await other.stop();
  }
}

/** Times the reader's refresh after each call of `change`, against its cold open. */
async function measureAgainstOpen(url, change, title, target) {
  await using(startRole('reader', url), async (reader) => {
    const opens = [];
    for (let round = 0; round < FEW_OPENS; round++) opens.push(await reader('open'));
    const [writes, refreshes] = [[], []];
    for (let round = 0; round < CHANGES; round++) {
      writes.push(await change());
      refreshes.push(await reader('refresh'));
    }
    print(`${title}, of a cold open`, share(median(refreshes), median(opens)), target);
    print('The first such refresh', ms(refreshes[0]));
    print('Writing it, first and later', `${ms(writes[0])}, ${ms(median(writes))}`);
  });
}

async function measureNewPattern(url, writer) {
  await writer('open', 16);
  await writer('fill', 'hex', 0);
  for (const shardCount of [16, 1]) {
    await writer('reshard', shardCount);
    console.log(`\n1,000,000 keywords, hex, ${shardCount} ${shardCount > 1 ? 'shards' : 'shard'}`);
    await measureAgainstOpen(url, () => writer('addPattern'), 'One more pattern', '1/20');
  }
}

async function measureRules(url, writer) {
  await writer('open', 16);
  await writer('fillWithRules', 'hex');
  console.log('\n1,000,000 entries with an id and a tag each, 50 rules, hex, 16 shards');
  await measureAgainstOpen(url, () => writer('changeRules'), 'A change of rules', '1/50');
}

async function measureUnusedRule(_url, writer) {
  await writer('open', 16);
  await writer('fillWithRules', 'hex');
  console.log('\nThe same, gaining a rule that fits no entry');
  print(
    'Writing it, then another change',
    `${ms(await writer('changeRules', true))}, ${ms(await writer('changeRules', true))}`,
  );
}

/** Each refresh loads a new version. Every so often its patch has grown enough to force a full build. */
async function measureLongLife(url, writer) {
  await writer('open', 64);
  await writer('fill', 'hex', 0, 5000);
  await using(startRole('reader', url), async (reader) => {
    await reader('open');
    const samples = [];
    for (let round = 1; round <= REFRESHES; round++) {
      await writer('rotateOne');
      await reader('refresh');
      if (round % (REFRESHES / 5) === 0) samples.push(await reader('memory'));
    }
    const series = (field) => `${samples.map((sample) => (sample[field] / MIB).toFixed(1)).join(', ')} MiB`;
    console.log(`\n${samples.at(-1).builds - 1} refreshes of 5,000 keywords, sampled five times`);
    print('Heap and WebAssembly memory', series('inUse'), 'flat');
    print('RSS', series('rss'), 'flat');
  });
}

async function using(role, work) {
  try {
    await work(role.call);
  } finally {
    await role.stop();
  }
}

function print(measure, result, target) {
  console.log(`  ${measure.padEnd(36)}${result.padEnd(38)}${target ? `target ${target}` : ''}`.trimEnd());
}

const MEASURES = {
  entries: measureEntries,
  pattern: measureNewPattern,
  rules: measureRules,
  'unused-rule': measureUnusedRule,
  'long-life': measureLongLife,
};
const parts = [...PATTERNS, ...Object.keys(MEASURES)];
const chosen = process.argv.length > 2 ? process.argv.slice(2) : parts;
if (!chosen.every((part) => parts.includes(part))) {
  console.error(`Usage: node bench/dictionary.js ${parts.map((part) => `[${part}]`).join(' ')}`);
  process.exit(2);
}
const redis = await startRedis();
try {
  for (const part of chosen) {
    await redis.admin.flushall();
    const measure = MEASURES[part] ?? measurePattern;
    await using(startRole('writer', redis.url), (writer) => measure(redis.url, writer, part));
  }
} finally {
  await redis.stop();
}
