// The recipes of docs/redaction.md, in the real loggers.
import { Writable } from 'node:stream';
import {
  createStackParser,
  createTransport,
  nodeStackLineParser,
  Scope,
  ServerRuntimeClient,
} from '@sentry/core';
import pino from 'pino';
import browserPino from 'pino/browser.js';
import { describe, expect, it } from 'vitest';
import winston from 'winston';
import { createMatcher } from '../../dist/index.js';
import { redactJson, redactValue } from '../../dist/redact.js';

const names = await createMatcher(['Ann']);
const redact = (value) => redactValue(names, value, '#', { wholeWord: 'auto' });

describe('the recipe for', () => {
  it('winston', () => {
    const lines = [];
    const { combine, errors, splat, json } = winston.format;
    const stream = new Writable({ write: (line, _, done) => done(void lines.push(JSON.parse(line))) });
    const logger = winston.createLogger({
      format: combine(errors({ stack: true }), splat(), winston.format(redact)(), json()),
      transports: [new winston.transports.Stream({ stream })],
    });
    const user = { name: 'Ann' };
    user.self = user;
    logger.info('To %s', 'Ann').child({ user }).warn('Hello').error(new Error('No Ann'));
    expect(lines).toMatchObject([
      { level: 'info', message: 'To #' },
      { level: 'warn', user: { name: '#', self: '[Circular]' } },
      { level: 'error', message: 'No #', stack: expect.stringContaining('No #') },
    ]);
    expect(JSON.stringify(lines)).not.toContain('Ann');
  });

  it('Sentry', async () => {
    const sent = [];
    const client = new ServerRuntimeClient({
      dsn: 'http://key@sentry.invalid/1',
      integrations: [],
      stackParser: createStackParser(nodeStackLineParser()),
      transport: (options) => createTransport(options, async ({ body }) => sent.push(body) && {}),
      beforeSend: ({ sdkProcessingMetadata, ...event }) => ({ ...redact(event), sdkProcessingMetadata }),
    });
    const scope = new Scope().setUser({ username: 'Ann' }).addBreadcrumb({ message: 'Ann came' });
    scope.setClient(client);
    const id = scope.captureException(new Error('No Ann'));
    await client.flush(1000);
    expect(JSON.parse(sent[0].split('\n')[2])).toMatchObject({
      event_id: id,
      user: { username: '#' },
      breadcrumbs: [{ message: '# came' }],
      exception: { values: [{ value: 'No #' }] },
    });
    expect(sent[0]).not.toContain('Ann');
  });

  it.each([
    ['pino', pino],
    ["pino's browser build, which has no hooks", browserPino],
  ])('%s', (_, create) => {
    const lines = [];
    const options = {
      hooks: { streamWrite: (line) => redactJson(names, line, '#', { wholeWord: 'auto' }) },
      browser: { serialize: true, write: (entry) => lines.push(redact(entry)) },
    };
    const logger = create(options, { write: (line) => lines.push(JSON.parse(line)) });
    logger.child({ user: 'Ann' }).info({ err: new Error('No Ann') }, 'To %j', { to: 'Hi\nAnn' });
    expect(lines).toMatchObject([{ user: '#', err: { message: 'No #' }, msg: 'To {"to":"Hi\\n#"}' }]);
  });
});
