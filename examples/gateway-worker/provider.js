// Stands in for a model's provider: it prints what it was sent, and streams a reply with a name in it.
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const PIECES = ['Ask Dana', ' Scully, at dana@', 'example.com.'];

createServer(async (request, response) => {
  console.log(await text(request));
  response.setHeader('content-type', 'text/event-stream');
  for (const content of PIECES)
    response.write(`data: ${JSON.stringify({ choices: [{ delta: { content } }] })}\n\n`);
  response.end('data: [DONE]\n\n');
}).listen(8788, '127.0.0.1', () => console.log('The provider is at http://127.0.0.1:8788/'));
