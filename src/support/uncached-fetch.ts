const NO_STORE = { cache: 'no-store' } as const;
let options: RequestInit | undefined;

/**
 * Options for a `fetch` whose answer must not come from a cache: Next.js patches `fetch` to keep answers by default.
 * Workers with a compatibility date before 2024-11-11 throw on the option, and get none.
 */
export function uncached(): RequestInit {
  try {
    options ??= new Request('https://acor.invalid/', NO_STORE) && NO_STORE;
  } catch {
    options = {};
  }
  return options;
}
