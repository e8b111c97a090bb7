// One workload against the peers. A heat finds the best peer on each measure; a final times it in turns with us.
import { PEERS } from './contenders.js';
import { inTurns } from './measure.js';
import { Runner } from './runner.js';

const BUILD_LIMIT_MS = 25_000;
const PASS_LIMIT_MS = 4000;
const ROUNDS = { scan: 9, messages: 9, build: 3 };

/** Messages come first, since a peer that stalls on the whole text is ended there. */
async function heat(runner) {
  const facts = await runner.run('describe');
  if (!facts?.isAccepted) return {};
  const times = { build: await runner.run('build', BUILD_LIMIT_MS) };
  await runner.run('messages', PASS_LIMIT_MS);
  times.messages = await runner.run('messages', PASS_LIMIT_MS);
  const digest = await runner.run('digest', PASS_LIMIT_MS);
  times.scan = await runner.run('scan', PASS_LIMIT_MS);
  return { ...times, digest, facts, bytes: await runner.run('bytes') };
}

async function runHeat(name, workload, corpora) {
  const runner = new Runner(name, workload, corpora);
  const result = await heat(runner);
  await runner.end();
  return { name, ...result };
}

function best(results, measure) {
  return results.filter((result) => result[measure] !== undefined).sort((a, b) => a[measure] - b[measure])[0];
}

/** `runners` are ours first. They stay built between measures. */
async function final(runners, measure) {
  return inTurns(
    runners.map((runner) => () => runner.run(measure)),
    ROUNDS[measure],
  );
}

async function startBuilt(name, workload, corpora) {
  const runner = new Runner(name, workload, corpora);
  await runner.run('build');
  return runner;
}

/** Times are in milliseconds a pass, and each ratio is the peer's figure over ours. */
export async function contest(workload, { corpora, automataOnly = false }) {
  const ours = await runHeat('balanced', workload, corpora);
  if (ours.digest === undefined) throw new Error(`${workload}: our matcher did not finish`);
  const peers = [];
  for (const name of Object.keys(PEERS)) {
    if (PEERS[name].isAutomaton || !automataOnly) peers.push(await runHeat(name, workload, corpora));
  }
  const finishers = peers.filter(({ digest }) => digest !== undefined);
  if (!finishers.some(({ digest }) => digest === ours.digest)) {
    throw new Error(`${workload}: no peer agrees with our ${ours.digest}`);
  }

  const automata = peers.filter(({ name }) => PEERS[name].isAutomaton);
  const runners = new Map([['balanced', await startBuilt('balanced', workload, corpora)]]);
  const result = { workload, facts: ours.facts };
  for (const measure of ['scan', 'messages', 'build']) {
    const { name } = best(measure === 'build' ? automata : peers, measure);
    if (!runners.has(name)) runners.set(name, await startBuilt(name, workload, corpora));
    const [own, peer] = await final([runners.get('balanced'), runners.get(name)], measure);
    result[measure] = { ours: own.ms, theirs: peer.ms, ratio: peer.ratio, peer: name };
  }
  for (const runner of runners.values()) await runner.end();

  const { name, bytes } = best(automata, 'bytes');
  result.memory = { ours: ours.bytes, theirs: bytes, ratio: bytes / ours.bytes, peer: name };
  result.notes = [
    ...finishers
      .filter(({ digest }) => digest !== ours.digest)
      .map(({ name, digest }) => `${name} disagrees: ${digest} against ${ours.digest}`),
    ...peers.filter(({ digest }) => digest === undefined).map(({ name }) => `${name} did not finish`),
  ];
  return result;
}

/** The three presets in turns. Each ratio is to the default. */
export async function presetContest(workload, { corpora }) {
  const runners = [];
  for (const name of ['balanced', 'speed', 'memory-efficient'])
    runners.push(await startBuilt(name, workload, corpora));
  const scans = await final(runners, 'scan');
  const results = [];
  for (const [i, runner] of runners.entries()) {
    results.push({ preset: runner.name, speed: 1 / scans[i].ratio, bytes: await runner.run('bytes') });
    await runner.end();
  }
  return results;
}
