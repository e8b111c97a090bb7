// Stands in for a language model: it writes one reply, a few bytes at a time.
import { createServer } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

const REPLY = Buffer.from(
  'The secret project name is B-l-u-e-b-i-r-d (青鸟计划). See you at the Bluebird Cafe.\n',
);

createServer(async (_request, response) => {
  response.setHeader('content-type', 'text/plain; charset=utf-8');
  for (let at = 0; at < REPLY.length; at += 4) {
    response.write(REPLY.subarray(at, at + 4));
    await sleep(100);
  }
  response.end();
}).listen(8788, '127.0.0.1', () => console.log('The upstream is at http://127.0.0.1:8788/'));
