import { createMatcher, foldCompatibility, foldInvisibles, foldSeparators, withFolds } from 'acor-wasm';

// Built once, as the isolate starts. `loadMatcher` or `openDictionary` can take the place of `createMatcher`.
const secrets = await withFolds(await createMatcher(['secret project name', 'Bluebird', '青鸟计划']), [
  foldCompatibility,
  foldInvisibles,
  foldSeparators,
]);
const allow = await createMatcher(['Bluebird Cafe']);

/** In JSON, HTML or server-sent events, a keyword may be escaped or split between frames, and would pass. */
const PLAIN_UTF8 = /^text\/plain\s*(?:;\s*charset="?utf-8"?)?$/i;

export default {
  async fetch(request, env) {
    const upstream = await fetch(env.UPSTREAM_URL, { method: request.method, body: request.body }).catch(
      () => undefined,
    );
    if (!upstream?.ok || !PLAIN_UTF8.test(upstream.headers.get('content-type'))) {
      await upstream?.body?.cancel();
      return new Response('The upstream did not answer with plain UTF-8 text\n', { status: 502 });
    }

    const redacted = upstream.body
      ?.pipeThrough(new TextDecoderStream())
      .pipeThrough(secrets.replaceStream('[redacted]', { wholeWord: 'mixed', allow, overlaps: 'merge' }))
      .pipeThrough(new TextEncoderStream());
    // New headers: the upstream's length and ETag describe the text before it was redacted. Compressing would
    // hold the pieces back.
    return new Response(redacted, {
      headers: { 'content-type': 'text/plain; charset=utf-8', 'content-encoding': 'identity' },
    });
  },
};
