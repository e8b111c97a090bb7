// A small chat service: POST /TENANT/CHANNEL sends a message, and GET gives the last ones.
import { createServer } from 'node:http';
import { text as readText } from 'node:stream/consumers';

const ROOM = /^\/([\w-]{1,64})\/(general|kids|adults)$/;
const MAX_MESSAGE_BYTES = 16_384;
const KEPT_MESSAGES = 100;
const STATUS_BY_ACTION = { pass: 201, mask: 201, review: 202, block: 422 };

/** `onReview` gets each message that is held back for a moderator. */
export function createChat(moderate, onReview) {
  const rooms = new Map();

  async function answer(request) {
    const [room, tenant, channel] = ROOM.exec(request.url) ?? [];
    if (!room) return [404, { error: 'No such room' }];
    if (request.method === 'GET') return [200, rooms.get(room) ?? []];
    if (request.method !== 'POST') return [405, { error: 'Use GET or POST' }];
    if (!(Number(request.headers['content-length']) <= MAX_MESSAGE_BYTES)) {
      return [413, { error: `A message needs a Content-Length of at most ${MAX_MESSAGE_BYTES}` }];
    }
    const { action, text } = await moderate(tenant, channel, await readText(request));
    if (action === 'review') onReview({ tenant, channel, text });
    else if (action !== 'block') rooms.set(room, [...(rooms.get(room) ?? []), text].slice(-KEPT_MESSAGES));
    return [STATUS_BY_ACTION[action], { action }];
  }

  return createServer(async (request, response) => {
    const [status, body] = await answer(request).catch((error) => {
      if (error.code === 'NOT_FOUND') return [404, { error: 'No such tenant' }];
      // Without a verdict, no message is let through.
      console.error(error.message);
      return [503, { error: 'Try again later' }];
    });
    response.writeHead(status, { 'content-type': 'application/json' }).end(`${JSON.stringify(body)}\n`);
  });
}
