// A CommonJS file, compiled with `module: node16`.
import { createMatcher, type Matcher } from 'acor-wasm';
import { upstashStore } from 'acor-wasm/upstash';

export const store = upstashStore({ url: '', token: '' });
export const required: Promise<Matcher> = createMatcher(['spam']);
