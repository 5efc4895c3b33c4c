// Runs in a page: each kind of source that a canvas can draw.

import * as tp from 'tensorprep';
import { assert, assertRefused, assertSameTensor } from '../support/checks.js';
import { test } from '../support/harness.js';

const LEVELS = { dtype: 'uint8', layout: 'nhwc' };
const once = (target, event) => new Promise((resolve) => target.addEventListener(event, resolve, { once: true }));

function pattern(width = 12, height = 8) {
  const pixels = new ImageData(width, height);
  pixels.data.forEach((_, index, data) => {
    data[index] = index % 4 === 3 ? 255 : (index * 37) % 251;
  });
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  canvas.getContext('2d').putImageData(pixels, 0, 0);
  return { pixels, canvas };
}

async function loaded(src) {
  const image = Object.assign(new Image(), { src });
  await image.decode();
  return image;
}

test('each source gives its own pixels, at its intrinsic size', async () => {
  const { pixels, canvas } = pattern();
  const offscreen = new OffscreenCanvas(12, 8);
  offscreen.getContext('2d').drawImage(canvas, 0, 0);
  const image = Object.assign(await loaded(canvas.toDataURL()), { width: 300, height: 20 });
  const frame = document.body.appendChild(document.createElement('iframe')).contentDocument;
  const foreign = Object.assign(frame.createElement('img'), { src: image.src });
  await foreign.decode();
  const videoFrame = new VideoFrame(canvas, { timestamp: 0 });
  for (const source of [
    canvas,
    offscreen,
    document.body.appendChild(image),
    foreign,
    await createImageBitmap(canvas),
    videoFrame,
  ]) {
    assertSameTensor(tp.imageToTensor(source, LEVELS), tp.imageToTensor(pixels, LEVELS), String(source));
    assertSameTensor(tp.resize(source, { longestEdge: 5 }), tp.resize(pixels, { longestEdge: 5 }), String(source));
    assert.include(tp.imagePlacement(source), { width: 12, height: 8 });
  }
  videoFrame.close();
  assertRefused(() => tp.imageToTensor(videoFrame), 'INVALID_ARGUMENT', /closed/);
});

test('a playing video fills out, frame after frame', async () => {
  const canvas = Object.assign(document.createElement('canvas'), { width: 32, height: 16 });
  const context = Object.assign(canvas.getContext('2d'), { fillStyle: 'rgb(200, 100, 50)' });
  const video = Object.assign(document.createElement('video'), { muted: true, width: 7 });
  assertRefused(() => tp.imageToTensor(video), 'INVALID_ARGUMENT', /has not loaded/);
  video.srcObject = canvas.captureStream();
  const painter = setInterval(() => context.fillRect(0, 0, 32, 16), 10);
  await video.play();
  const out = new Uint8Array(32 * 16 * 3);
  for (let frame = 0; frame < 2; frame++) {
    await once(video, 'timeupdate');
    const { shape, data } = tp.imageToTensor(video, { ...LEVELS, out: out.fill(0) });
    assert.deepEqual([shape, data === out], [[1, 16, 32, 3], true]);
    // A video may pass through YUV.
    assert(
      out.every((level, index) => Math.abs(level - [200, 100, 50][index % 3]) <= 4),
      out.slice(0, 3).join(),
    );
  }
  clearInterval(painter);
});

test('a source wider than one canvas is drawn in pieces', () => {
  const { pixels, canvas } = pattern(4100, 3);
  assertSameTensor(tp.imageToTensor(canvas, LEVELS), tp.imageToTensor(pixels, LEVELS));
  assertRefused(() => tp.imageToTensor(new OffscreenCanvas(32769, 1)), 'TOO_LARGE');
});

test('the last picture does not show through a transparent one', () => {
  tp.imageToTensor(pattern().canvas);
  const blank = Object.assign(document.createElement('canvas'), { width: 12, height: 8 });
  assert(tp.imageToTensor(blank).data.every((value) => value === 0));
});

test('a source that has not loaded, or is tainted, is refused, and the next one works', async () => {
  const broken = Object.assign(new Image(), { src: '/no-such-picture.png' });
  assertRefused(() => tp.imageToTensor(broken), 'INVALID_ARGUMENT', /has not loaded/);
  await once(broken, 'error');
  assertRefused(() => tp.resize(broken, { longestEdge: 2 }), 'INVALID_ARGUMENT', /failed to load/);

  const foreign = await loaded(`${await (await fetch('/other-origin')).text()}/dot.svg`);
  const { pixels, canvas } = pattern();
  const tainted = pattern().canvas;
  tainted.getContext('2d').drawImage(foreign, 0, 0);
  for (const source of [foreign, tainted]) {
    assertRefused(() => tp.imageToTensor(source), 'INVALID_ARGUMENT', /^imageToTensor: image is tainted.*crossOrigin/);
    assertSameTensor(tp.imageToTensor(canvas), tp.imageToTensor(pixels));
  }
});

test('a worker takes an ImageBitmap, and its result can be transferred and drawn', async () => {
  const { pixels, canvas } = pattern();
  const source = `
    import { imageToTensor } from '${location.origin}/dist/tensorprep.js';
    onmessage = ({ data }) => {
      const x = imageToTensor(data);
      postMessage(x, [x.data.buffer]);
    };`;
  const worker = new Worker(URL.createObjectURL(new Blob([source], { type: 'text/javascript' })), { type: 'module' });
  worker.postMessage(await createImageBitmap(canvas));
  const { data, width, height } = tp.tensorToImage((await once(worker, 'message')).data);
  assert.deepEqual(new ImageData(data, width, height).data, pixels.data);
});
