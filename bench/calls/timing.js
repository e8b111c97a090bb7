import { inTurns, meanMs } from '../engine/measure.js';

const MESSAGE_UNITS = 100;
const ROUNDS = 7;
const ROUND_MS = 40;

/** The text in pieces, each a flat string of its own, as a program would get them. */
export function messagesOf(text) {
  return JSON.parse(JSON.stringify(text.match(new RegExp(`.{1,${MESSAGE_UNITS}}`, 'gsu'))));
}

/** Warms the jobs up and times them in turns. A job's `ratio` says how many times as fast as it the first is. */
export async function race(jobs) {
  for (const job of jobs) await meanMs(job, ROUND_MS * 2);
  return inTurns(
    jobs.map((job) => () => meanMs(job, ROUND_MS)),
    ROUNDS,
  );
}

export const onEach = (messages, call) => () => {
  for (const message of messages) call(message);
};
