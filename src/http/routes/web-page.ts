/** Serves the web page that ui/ builds. Only the page's own paths answer with it, so it shadows no other route. */

import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import fastifyStatic from '@fastify/static';
import type {} from '@fastify/swagger';
import { NotFound } from '../../common/errors.js';
import type { Routes } from '../api.js';

const BUILT_PAGE = fileURLToPath(new URL('../../../dist/ui', import.meta.url));
const SECTIONS = ['schedules', 'new', 'runs', 'workflows', 'alerts', 'load', 'retention', 'calendars'];
const PAGE_PATHS = ['/', ...SECTIONS.flatMap((section) => [`/${section}`, `/${section}/*`])];
const NONCE_PLACEHOLDER = '__CSP_NONCE__';

const SECURITY_HEADERS = {
  'x-content-type-options': 'nosniff',
  'x-frame-options': 'DENY',
  'referrer-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
};

/** The nonce is for the style elements in which the component kit writes its theme. */
function contentSecurityPolicy(nonce: string): string {
  return [
    "default-src 'none'",
    "script-src 'self'",
    `style-src 'self' 'nonce-${nonce}'`,
    "img-src 'self'",
    "font-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; ');
}

async function readPage(directory: string): Promise<string> {
  try {
    return await readFile(join(directory, 'index.html'), 'utf8');
  } catch (error) {
    if (!(error instanceof Error && 'code' in error && error.code === 'ENOENT')) throw error;
    throw new NotFound('The web page has not been built: run `npm run build`. The REST API is under /api');
  }
}

/** The build refers to its files by relative URLs, which would be wrong on a nested page. */
function underPrefix(html: string, basePath: string): string {
  return html
    .replaceAll('"./assets/', `"${basePath}/assets/`)
    .replace('name="base-path" content=""', `name="base-path" content="${basePath}"`);
}

export function webPageRoutes(basePath: string, directory = BUILT_PAGE): Routes {
  const options = { schema: { hide: true }, config: { open: true } };
  return (api) => {
    api.register(async (page) => {
      page.addHook('onRequest', async (_request, reply) => void reply.headers(SECURITY_HEADERS));
      // Each asset's name holds a hash of its content.
      await page.register(fastifyStatic, {
        root: join(directory, 'assets'),
        prefix: '/assets/',
        index: false,
        preCompressed: true,
        immutable: true,
        maxAge: '365d',
        decorateReply: false,
      });
      for (const path of PAGE_PATHS) {
        page.get(path, options, async (_request, reply) => {
          const html = await readPage(directory);
          const nonce = randomBytes(16).toString('base64url');
          return reply
            .type('text/html; charset=utf-8')
            .headers({ 'cache-control': 'no-store', 'content-security-policy': contentSecurityPolicy(nonce) })
            .send(underPrefix(html, basePath).replace(NONCE_PLACEHOLDER, nonce));
        });
      }
    });
  };
}
