/** Pixels from whatever a canvas can draw. */

import { Refusal, reason } from '../error.js';
import type { Pixels } from '../types.js';

interface Size {
  readonly width: number;
  readonly height: number;
}

type Source = HTMLImageElement & HTMLVideoElement & VideoFrame;

const asIs = ({ width, height }: Source): Size => ({ width, height });

/** By class, since `instanceof` fails across frames: a source's own size, which is 0 until it has pixels. */
const SIZES: Readonly<Record<string, (source: Source) => Size>> = {
  '[object HTMLImageElement]': (image) => ({
    width: image.complete ? image.naturalWidth : 0,
    height: image.naturalHeight,
  }),
  '[object HTMLVideoElement]': (video) => ({
    width: video.readyState >= video.HAVE_CURRENT_DATA ? video.videoWidth : 0,
    height: video.videoHeight,
  }),
  '[object VideoFrame]': (frame) => ({ width: frame.displayWidth, height: frame.displayHeight }),
  '[object HTMLCanvasElement]': asIs,
  '[object OffscreenCanvas]': asIs,
  '[object ImageBitmap]': asIs,
};

/** The intrinsic size of a drawable source, or `undefined` if `value` is none. */
export function drawableSize(value: unknown): Size | undefined {
  const size = SIZES[Object.prototype.toString.call(value)]?.(value as Source);
  if (size === undefined || (size.width > 0 && size.height > 0)) return size;
  const text =
    "has no pixels: it has not loaded, failed to load, is empty or is closed; await image.decode() or the video's loadeddata event first";
  throw new Refusal('INVALID_ARGUMENT', text);
}

/** iOS draws nothing, and says nothing, on a canvas of more than this side squared. */
const MAX_CANVAS_SIDE = 4096;

/** Kept between calls, so that a video loop makes no canvas for each frame. */
let context: OffscreenCanvasRenderingContext2D | undefined;

/** Draws a source of a size that has been checked, and reads it back. */
export function draw(source: unknown, size: Size): Pixels {
  const { width, height } = size;
  try {
    if (Math.max(width, height) <= MAX_CANVAS_SIDE) return drawPiece(source, size, 0, 0);
    const data = new Uint8ClampedArray(4 * width * height);
    for (let top = 0; top < height; top += MAX_CANVAS_SIDE) {
      for (let left = 0; left < width; left += MAX_CANVAS_SIDE) {
        const piece = drawPiece(source, size, left, top);
        for (let row = 0, pitch = 4 * piece.width; row < piece.height; row++) {
          data.set(piece.data.subarray(row * pitch, (row + 1) * pitch), 4 * ((top + row) * width + left));
        }
      }
    }
    return { data, width, height };
  } catch (cause) {
    // A canvas that a foreign source has tainted stays so.
    context = undefined;
    const { name } = cause as Error;
    const text =
      name === 'SecurityError'
        ? 'is tainted by pixels from another origin; serve it with CORS headers, and set crossOrigin = "anonymous" before loading it'
        : `could not be drawn: ${reason(cause)}`;
    throw new Refusal(name === 'RangeError' ? 'TOO_LARGE' : 'INVALID_ARGUMENT', text, {}, { cause });
  }
}

function drawPiece(source: unknown, size: Size, left: number, top: number): ImageData {
  const width = Math.min(size.width - left, MAX_CANVAS_SIDE);
  const height = Math.min(size.height - top, MAX_CANVAS_SIDE);
  context ??= new OffscreenCanvas(width, height).getContext('2d', {
    willReadFrequently: true,
  }) as OffscreenCanvasRenderingContext2D;
  const { canvas } = context;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  // Otherwise the last picture would show through a transparent one.
  context.clearRect(0, 0, width, height);
  context.drawImage(source as CanvasImageSource, -left, -top, size.width, size.height);
  return context.getImageData(0, 0, width, height);
}
