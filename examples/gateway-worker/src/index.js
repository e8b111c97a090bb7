import { createMatcher } from 'acor-wasm';
import { personalData, secrets } from 'acor-wasm/detectors';
import { redactingFetch } from 'acor-wasm/redact';

const NAMES = [
  { keyword: 'Dana Scully', data: { type: 'name' } },
  { keyword: 'Project Bluebird', data: { type: 'classified' } },
];
const policy = {
  wholeWord: 'auto',
  rules: [{ name: 'classified', when: { type: 'classified' }, action: 'block' }],
  otherwise: 'mask',
};

// Built once, as the isolate starts. `loadMatcher` or `edgeDictionary` can take the place of `createMatcher`.
const list = await createMatcher([...NAMES, ...personalData, ...secrets], { policy });
const send = redactingFetch(list, ({ data }) => `[${data.type}]`, {
  enforce: true,
  // The next turn of a conversation may reach another isolate, which could not undo a change to signed reasoning.
  keepSignedReasoning: true,
});

export default {
  fetch(request, env) {
    const { pathname, search } = new URL(request.url);
    // Joined as text, so that no path can name another host.
    return send(new Request(env.PROVIDER_ORIGIN + pathname + search, request));
  },
};
