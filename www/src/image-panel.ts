/** An image, live controls for each function, and the result. */

import { imageToTensor, reshape, slice, type Tensor, tensorToImage } from 'tensorprep';
import { duration, find, listed, live, showCode, showFacts } from './dom.js';
import { type Step, stepFor } from './image-ops.js';

/** A larger picture is shrunk to this, so that the sliders keep up and their range means something. */
const LONGEST_EDGE = 960;

async function load(url: string): Promise<Tensor> {
  const picture = Object.assign(new Image(), { src: url });
  await picture.decode();
  const longestEdge = Math.min(LONGEST_EDGE, Math.max(picture.naturalWidth, picture.naturalHeight));
  return slice(imageToTensor(picture, { resize: { longestEdge }, dtype: 'uint8', layout: 'nhwc' }), '0');
}

/** Microseconds a call. Browsers' clocks are coarse, so it is the mean of several. */
function time(run: () => unknown): number {
  const start = performance.now();
  let calls = 0;
  for (; calls === 0 || performance.now() - start < 12; calls++) run();
  return ((performance.now() - start) * 1000) / calls;
}

function draw(canvas: HTMLCanvasElement, result: Tensor, { format }: Step): void {
  const shown = result.shape.length === 2 ? reshape(result, [...result.shape, 1]) : result;
  const isPicture = shown.shape.length === 3 && [1, 3].includes(shown.shape[2] ?? 0) && shown.data.length > 0;
  if (!format && !isPicture) {
    throw new Error(
      `The result has shape ${listed(result.shape)}. A picture needs rows, columns, and 1 or 3 channels.`,
    );
  }
  const { data, width, height } = tensorToImage(shown, format ?? { layout: 'nhwc' });
  Object.assign(canvas, { width, height, className: Math.max(width, height) < 200 ? 'small' : '' });
  canvas.getContext('2d')?.putImageData(new ImageData(data, width, height), 0, 0);
}

export async function startImagePanel(panel: HTMLElement): Promise<void> {
  let image: Tensor | undefined;
  const refresh = live(panel, '#op-error', (field) => {
    for (const group of panel.querySelectorAll<HTMLElement>('[data-op]'))
      group.hidden = group.dataset.op !== field('op');
    if (!image) return;
    const step = stepFor(image, field);
    showCode(panel, step.code);
    const result = step.run();
    draw(find(panel, 'canvas'), result, step);
    showFacts(panel, {
      image: listed(image.shape),
      result: `${result.dtype} ${listed(result.shape)}`,
      time: duration(time(step.run)),
    });
  });

  const open = async (url: string, name: string): Promise<void> => {
    try {
      image = await load(url);
      find(panel, '#file-error').textContent = '';
      refresh();
    } catch (error) {
      find(panel, '#file-error').textContent = `Could not open ${name}: ${(error as Error).message}`;
    }
  };
  const openFile = async (file: File | undefined): Promise<void> => {
    if (!file) return;
    const url = URL.createObjectURL(file);
    await open(url, file.name);
    URL.revokeObjectURL(url);
  };

  const chooser = find<HTMLInputElement>(panel, '[type=file]');
  chooser.addEventListener('change', () => openFile(chooser.files?.[0]));
  panel.addEventListener('dragover', (event) => event.preventDefault());
  panel.addEventListener('drop', (event) => {
    event.preventDefault();
    openFile(event.dataTransfer?.files[0]);
  });
  await open('sample.svg', 'the sample picture');
}
