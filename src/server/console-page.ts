// Serves the console's files, which the build puts in dist/console.
import { fileURLToPath } from 'node:url';
import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { secureHeaders } from 'hono/secure-headers';

export const CONSOLE_FOLDER = fileURLToPath(new URL('../../dist/console/', import.meta.url));
const [NONE, SELF] = [["'none'"], ["'self'"]];

/** The page holds nothing secret, so it needs no token. `home` takes the place of the static page's `home.json`. */
export function consolePage(home?: object): Hono {
  const app = new Hono();
  app.use(
    secureHeaders({
      strictTransportSecurity: false,
      contentSecurityPolicy: {
        defaultSrc: NONE,
        scriptSrc: [...SELF, "'wasm-unsafe-eval'"],
        styleSrc: SELF,
        connectSrc: SELF,
        imgSrc: ['data:'],
        baseUri: NONE,
        formAction: NONE,
        frameAncestors: NONE,
      },
    }),
  );
  // The file names do not change with an upgrade, and a page must not run with another release's worker.
  app.use(async (context, next) => {
    await next();
    context.header('cache-control', 'no-store');
  });
  if (home) app.get('/home.json', (context) => context.json(home));
  return app.get('*', serveStatic({ root: CONSOLE_FOLDER }));
}
