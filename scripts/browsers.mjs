// Opens pages in headless Chromium and Firefox. Neither browser can reach past this machine.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { serve } from './serve.mjs';
import { useChromium, useFirefox } from './toolchain.mjs';

export function launchChromium() {
  const args = ['--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
  return chromium.launch({ executablePath: useChromium(), args });
}

/** Each opens a page, and returns a function that closes the browser. */
const OPENERS = {
  /** @param {URL} url */
  async chromium(url) {
    const browser = await launchChromium();
    const page = await browser.newPage();
    page.on('pageerror', (error) => console.error(error));
    await page.goto(url.href, { waitUntil: 'commit' });
    return () => browser.close();
  },

  /**
   * Playwright drives only its own build of Firefox, and a page that reports back needs no driver.
   * @param {URL} url
   */
  async firefox(url) {
    const profile = mkdtempSync(join(tmpdir(), 'tensorprep-firefox-'));
    const preferences = {
      // Its background requests go to the page's own server, which serves no other host.
      'network.proxy.type': 1,
      'network.proxy.http': url.hostname,
      'network.proxy.http_port': Number(url.port),
      'network.proxy.ssl': url.hostname,
      'network.proxy.ssl_port': Number(url.port),
      'network.proxy.allow_bypass': false,
      'network.proxy.failover_direct': false,
      'network.dns.disablePrefetch': true,
      'network.captive-portal-service.enabled': false,
      'network.connectivity-service.enabled': false,
      'network.trr.mode': 5,
      'dom.max_script_run_time': 0,
    };
    const lines = Object.entries(preferences).map(
      ([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`,
    );
    writeFileSync(join(profile, 'user.js'), lines.join(''));
    const firefox = spawn(useFirefox(), ['--headless', '--no-remote', '--profile', profile, url.href], {
      stdio: 'ignore',
      detached: true,
    });
    const exited = once(firefox, 'exit');
    return async () => {
      // The whole group, since `firefox` may be a script that starts the real one.
      process.kill(-Number(firefox.pid), 'SIGKILL');
      await exited;
      rmSync(profile, { recursive: true, force: true, maxRetries: 10 });
    };
  },
};

export const BROWSERS = /** @type {(keyof typeof OPENERS)[]} */ (Object.keys(OPENERS));

/**
 * Serves `root`, opens it, and returns the JSON that the page posts to `/result`.
 * What it posts to `/log` is printed.
 * @param {keyof typeof OPENERS} browser
 * @param {string} root
 * @param {import('./serve.mjs').ServeOptions & { seconds?: number }} [options]
 */
export async function resultFromPage(browser, root, { seconds = 180, ...options } = {}) {
  const posts = new EventTarget();
  let result = '';
  const server = await serve(root, {
    ...options,
    onPost(path, body) {
      if (path === '/log') console.error(body);
      if (path !== '/result') return;
      result = body;
      posts.dispatchEvent(new Event('result'));
    },
  });
  let close;
  try {
    close = await OPENERS[browser](new URL(server.url));
    if (!result) await once(posts, 'result', { signal: AbortSignal.timeout(seconds * 1000) });
    return JSON.parse(result);
  } finally {
    await close?.();
    server.close();
  }
}

/**
 * The files of a page that runs one script.
 * @param {string} script
 */
export function scriptPage(script) {
  return {
    '/index.html': '<!doctype html><meta charset="utf-8"><body><script type="module" src="/page.js"></script>',
    '/page.js': script,
  };
}
