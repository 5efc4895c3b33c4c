// The demo, driven as a visitor would. Screenshots go to build/screenshots/.

import { join } from 'node:path';
import { after, test } from 'node:test';
import { launchChromium } from '../../scripts/browsers.mjs';
import { buildDemo } from '../../scripts/demo.mjs';
import { serve } from '../../scripts/serve.mjs';
import { ROOT } from '../../scripts/toolchain.mjs';
import { assert } from '../support/checks.js';

const [server, browser] = [await serve(buildDemo()), await launchChromium()];
after(() => browser.close().then(server.close));

function visit(name, options, drive) {
  test(name, async () => {
    const page = await browser.newPage({ viewport: { width: 1120, height: 640 }, ...options });
    const problems = [];
    page.on('pageerror', (error) => problems.push(error.message));
    page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
    page.on('request', (request) => request.url().includes(server.url) || problems.push(request.url()));
    await page.goto(server.url);
    await page.waitForSelector('#image .facts b');
    await drive(page, (file, fullPage = true) =>
      page.screenshot({ path: join(ROOT, `build/screenshots/${file}.png`), fullPage }),
    );
    assert.deepEqual(problems, []);
    await page.close();
  });
}

const facts = (page, panel) => page.locator(`${panel} .facts b`).allTextContents();
const corner = (page) =>
  page.evaluate(() => [...document.querySelector('canvas').getContext('2d').getImageData(0, 0, 1, 1).data]);

visit(
  'each function shows its result, its shape and its code',
  { permissions: ['clipboard-read', 'clipboard-write'] },
  async (page, shoot) => {
    await shoot('first-screen', false);
    assert.include(await facts(page, '#image'), 'uint8 [480, 800, 3]');
    await page.selectOption('[name=mode]', 'constant');
    assert.deepEqual(await corner(page), [0, 0, 0, 255]);
    await page.click('#image .code button');
    await page.getByText('Copied').waitFor();
    assert.equal(
      await page.evaluate(() => navigator.clipboard.readText()),
      'pad(image, [[80, 80], [160, 160], [0, 0]], { mode: "constant" });',
    );

    // By keyboard: arrows move through the functions, and Tab goes on to their controls.
    await page.focus('[value=pad]');
    for (const key of ['ArrowRight', 'Tab']) await page.keyboard.press(key);
    await page.keyboard.type('::8, ::8, 0');
    assert.include(await facts(page, '#image'), 'uint8 [40, 60]');
    for (const key of ['Shift+Tab', 'ArrowRight']) await page.keyboard.press(key);
    assert.include(await facts(page, '#image'), 'uint8 [54, 80, 3]');
    await page.keyboard.press('ArrowRight');
    assert.include(await facts(page, '#image'), 'float32 [1, 3, 640, 640]');
    assert.deepEqual(await corner(page), [114, 114, 114, 255]);
    await page.selectOption('[name=recipe]', 'CLIP');
    assert.include(await facts(page, '#image'), 'float32 [1, 3, 224, 224]');

    await page.press('#race button', 'Enter');
    await page.waitForSelector('#race [aria-disabled=false]');
    const verdicts = await page.locator('#race li b').allTextContents();
    assert.lengthOf(
      verdicts.filter((text) => /\d× the loop/.test(text)),
      5,
    );
    await shoot('desktop');
  },
);

visit('errors appear beside their control, and typed text stays text', {}, async (page) => {
  const markup = '<img src=x onerror=alert(1)>';
  await page.getByText('slice', { exact: true }).click();
  await page.fill('[name=index]', markup);
  assert.include(await page.textContent('#op-error'), `"${markup}" is not an index`);
  await page.fill('[name=index]', '0, 0');
  assert.include(await page.textContent('#op-error'), 'shape [3]');
  await page.fill('[name=index]', ':');
  assert.equal(await page.textContent('#op-error'), '');

  await page.setInputFiles('[type=file]', {
    name: `${markup}.png`,
    mimeType: 'image/png',
    buffer: Buffer.from('not a picture'),
  });
  await page.locator('#file-error', { hasText: `Could not open ${markup}.png` }).waitFor();
  await page.setInputFiles('[type=file]', {
    name: 'own.png',
    mimeType: 'image/png',
    buffer: await page.screenshot({ clip: { x: 0, y: 0, width: 30, height: 20 } }),
  });
  await page.getByText('uint8 [20, 30, 3]').waitFor();

  await page.fill('[name=sentences]', '<b>one</b>\n\n  two   <i>three');
  assert.deepEqual(await page.locator('#packed .word').allTextContents(), ['two', '<i>three', '<b>one</b>']);
  assert.deepEqual(await facts(page, '#batch'), ['[2, 2]', '[3]', '[2, 1]', '[1, 0]']);
  assert.deepEqual(await page.locator('#padded small').allTextContents(), ['1', '0', '1', '1']);
  await page.fill('[name=sentences]', ' ');
  assert.equal(await page.textContent('#batch-error'), 'Type at least one word.');
  assert.equal(await page.locator('img, table b, table i').count(), 0);
});

visit(
  'it fits a phone, in dark mode',
  { viewport: { width: 360, height: 740 }, colorScheme: 'dark' },
  async (page, shoot) => {
    await page.getByText('imageToTensor', { exact: true }).click();
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    assert.equal(
      await page.evaluate(() => getComputedStyle(document.documentElement).backgroundColor),
      'rgb(17, 18, 25)',
    );
    await shoot('phone-dark');
  },
);
