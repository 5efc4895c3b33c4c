// A static file server on the loopback address, for the demo, the browser tests and the benchmark.

import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join, normalize } from 'node:path';

/** @type {Record<string, string>} */
const TYPES = {
  '.css': 'text/css',
  '.html': 'text/html; charset=utf-8',
  '.jpg': 'image/jpeg',
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
  '.png': 'image/png',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

/** A page that is isolated from other origins gets a finer clock. */
export const ISOLATED = { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' };

/**
 * @typedef {object} ServeOptions
 * @property {number} [port] Any free one by default.
 * @property {Record<string, string>} [headers] Sent with every file.
 * @property {Record<string, string | Uint8Array>} [files] Served by path, before the folder's own.
 * @property {(path: string, body: string) => void} [onPost]
 */

/**
 * @param {string} root
 * @param {ServeOptions} [options]
 * @returns {Promise<{ url: string, close: () => void }>}
 */
export async function serve(root, { port = 0, headers = {}, files = {}, onPost } = {}) {
  const server = createServer(async (request, response) => {
    try {
      const path = decodeURIComponent(new URL(request.url ?? '', 'http://localhost').pathname).replace(
        /\/$/,
        '/index.html',
      );
      if (request.method === 'POST') {
        onPost?.(path, Buffer.concat(await request.toArray()).toString());
        return void response.end();
      }
      // An absolute path normalises to one with no `..`, so this stays inside the root.
      const body = files[path] ?? (await readFile(join(root, normalize(path))));
      response.writeHead(200, { 'content-type': TYPES[extname(path)] ?? 'text/plain', ...headers }).end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise((resolve, reject) =>
    server.on('error', reject).listen(port, '127.0.0.1', () => resolve(undefined)),
  );
  const address = /** @type {import('node:net').AddressInfo} */ (server.address());
  return { url: `http://127.0.0.1:${address.port}`, close: () => server.close().closeAllConnections() };
}
