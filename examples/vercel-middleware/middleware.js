// In Next 16 this file runs on the edge runtime. Named proxy.js, the same code runs on Node.
import { AcorError, edgeDictionary } from 'acor-wasm';
import { upstashStore } from 'acor-wasm/upstash';
import { NextResponse } from 'next/server';

const banned = edgeDictionary({
  store: upstashStore({
    url: process.env.UPSTASH_REDIS_REST_URL,
    token: process.env.UPSTASH_REDIS_REST_TOKEN,
  }),
  name: 'banned',
  readOnly: true,
  revalidateMs: Number(process.env.REVALIDATE_MS ?? 10_000),
  maxStaleMs: 10 * 60_000,
});

export const config = { matcher: '/comments' };

export default async function middleware(request, event) {
  try {
    const matcher = await banned.ready(event);
    const { action } = matcher.check(await request.text());
    const headers = { 'x-filter-runtime': process.env.NEXT_RUNTIME };
    // The route gets the body as it was sent, so a comment that needs masking is refused too.
    if (action !== 'pass') return NextResponse.json({ action }, { status: 422, headers });
    return NextResponse.next({ headers });
  } catch (error) {
    if (!(error instanceof AcorError)) throw error;
    // Without a dictionary, no comment is let through.
    console.error(error.message);
    return NextResponse.json({ error: error.code }, { status: 503 });
  }
}
