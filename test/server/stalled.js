// Clients that stop sending or reading, and `acor serve` in a process whose memory is capped.
import { connect as connectHttp2 } from 'node:http2';
import { connect } from 'node:net';
import { expect, onTestFinished } from 'vitest';
import { scratchFolder, startAcor } from '../cli/run-acor.js';
import { grpcClient, httpClient } from './clients.js';

export const MIB = 1024 * 1024;
const words = scratchFolder().write('words.txt', 'x\nxx\nxxx\ny');
/** Five kilobytes that are answered with four megabytes. */
export const AMPLIFIED = { input: 'y'.repeat(1000), replacement: 'z'.repeat(4000) };

/** Reads nothing until `readAll`, which resolves when the server has closed the connection. */
export function openSocket(address, sent) {
  const socket = connect(new URL(address.includes('//') ? address : `tcp://${address}`).port, '127.0.0.1');
  onTestFinished(() => socket.destroy());
  socket.on('error', () => {}).write(sent);
  const closed = new Promise((resolve) => socket.on('close', resolve));
  const readAll = async () => {
    let text = '';
    socket.setEncoding('latin1').on('data', (piece) => (text += piece));
    await closed;
    return text;
  };
  return { socket, readAll };
}

export function post(route, body, length = body.length) {
  return `POST /v1/versioned/${route} HTTP/1.1\r\nHost: localhost\r\nContent-Length: ${length}\r\n\r\n${body}`;
}

export function openSession(address) {
  const session = connectHttp2(`http://${address}`).on('error', () => {});
  onTestFinished(() => session.destroy());
  return (method, { service = 'Acor', headers } = {}) =>
    session
      .request({
        ':method': 'POST',
        ':path': `/acor.server.v1.${service}/${method}`,
        'content-type': 'application/grpc',
        ...headers,
      })
      .on('error', () => {});
}

export const MEMORY_CAP = {
  env: { NODE_OPTIONS: '--max-old-space-size=160', ACOR_URL: '' },
  maxDataBytes: 512 * MIB,
};

export const serveCapped = (...flags) => serveCappedFrom(['--words', words, ...flags]);

export async function serveCappedFrom(flags) {
  const running = startAcor(['serve', '--http', '0', '--grpc', '0', ...flags], MEMORY_CAP);
  const { http, grpc } = JSON.parse(await running.line(0));
  return { http, grpc, clients: [httpClient(http), grpcClient(grpc)] };
}

export async function expectServing({ clients }) {
  for (const { call } of clients)
    expect((await call('VersionedFind', { input: 'y' })).body).toEqual({ matches: ['y'] });
}
