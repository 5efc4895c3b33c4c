// The fastest plain loop that we can write for each job: its sizes and dtype fixed, and `set` and
// `fill` wherever they help. Each is a function of its own, so that the engine specialises it.

export function rgbToRgba(src) {
  const out = new Uint32Array(src.length / 3);
  for (let i = 0, s = 0; i < out.length; i++, s += 3)
    out[i] = src[s] | (src[s + 1] << 8) | (src[s + 2] << 16) | 0xff000000;
  return new Uint8Array(out.buffer);
}

export function rgbToBgr(src) {
  const out = new Uint8Array(src.length);
  for (let i = 0; i < src.length; i += 3) {
    out[i] = src[i + 2];
    out[i + 1] = src[i + 1];
    out[i + 2] = src[i];
  }
  return out;
}

export function mirror(src, [, width]) {
  const out = new Uint8Array(src.length);
  for (let row = 0, o = 0; row < src.length; row += 3 * width) {
    for (let s = row + 3 * width - 3; s >= row; s -= 3, o += 3) {
      out[o] = src[s];
      out[o + 1] = src[s + 1];
      out[o + 2] = src[s + 2];
    }
  }
  return out;
}

export function dropAlpha(src) {
  const out = new Uint8Array((src.length / 4) * 3);
  for (let s = 0, o = 0; s < src.length; s += 4, o += 3) {
    out[o] = src[s];
    out[o + 1] = src[s + 1];
    out[o + 2] = src[s + 2];
  }
  return out;
}

export function leftChannel(src) {
  const out = new Int16Array(src.length / 2);
  for (let i = 0; i < out.length; i++) out[i] = src[2 * i];
  return out;
}

export function letterboxNormalised(src, [height, width], { side, level, mean, std }) {
  const plane = side * side;
  const out = new Float32Array(3 * plane);
  const start = ((side - height) >> 1) * side;
  const [red, green, blue] = mean.map((m, c) => Float32Array.from({ length: 256 }, (_, v) => (v / 255 - m) / std[c]));
  [red, green, blue].forEach((table, c) => {
    out
      .fill(table[level], c * plane, c * plane + start)
      .fill(table[level], c * plane + start + height * width, (c + 1) * plane);
  });
  for (let s = 0, o = start; s < src.length; s += 4, o++) {
    out[o] = red[src[s]];
    out[o + plane] = green[src[s + 1]];
    out[o + 2 * plane] = blue[src[s + 2]];
  }
  return out;
}

export function reflectImage(src, [height, width], pad) {
  const pitch = 3 * (width + 2 * pad);
  const out = new Uint8Array((height + 2 * pad) * pitch);
  for (let y = 0; y < height; y++) {
    const first = (y + pad) * pitch + 3 * pad;
    const last = first + 3 * width - 3;
    out.set(src.subarray(3 * y * width, 3 * (y + 1) * width), first);
    for (let x = 3; x <= 3 * pad; x += 3) {
      out[first - x] = out[first + x];
      out[first - x + 1] = out[first + x + 1];
      out[first - x + 2] = out[first + x + 2];
      out[last + x] = out[last - x];
      out[last + x + 1] = out[last - x + 1];
      out[last + x + 2] = out[last - x + 2];
    }
  }
  for (let y = 1, bottom = pad + height - 1; y <= pad; y++) {
    out.copyWithin((pad - y) * pitch, (pad + y) * pitch, (pad + y + 1) * pitch);
    out.copyWithin((bottom + y) * pitch, (bottom - y) * pitch, (bottom - y + 1) * pitch);
  }
  return out;
}

export function edgeByOne(src, [, channels, height, width]) {
  const out = new Float32Array(channels * (height + 2) * (width + 2));
  for (let c = 0, o = 0; c < channels; c++) {
    for (let y = -1; y <= height; y++) {
      const row = (c * height + Math.min(Math.max(y, 0), height - 1)) * width;
      out[o++] = src[row];
      for (let x = 0; x < width; x++) out[o++] = src[row + x];
      out[o++] = src[row + width - 1];
    }
  }
  return out;
}

export function everySecond(src, [, , , width]) {
  const out = new Float32Array(src.length / 4);
  for (let row = 0, o = 0; row < src.length; row += 2 * width) {
    for (let s = row; s < row + width; s += 2) out[o++] = src[s];
  }
  return out;
}

function batchSizesOf(lengths) {
  const sizes = [];
  for (let step = 0, live = lengths.length; step < lengths[0]; step++) {
    while (lengths[live - 1] <= step) live--;
    sizes.push(live);
  }
  return sizes;
}

const total = (lengths) => lengths.reduce((sum, length) => sum + length, 0);

export function packShortRows(src, [, steps, row], lengths) {
  const [out, sizes] = [new Float32Array(total(lengths) * row), batchSizesOf(lengths)];
  for (let step = 0, o = 0; step < sizes.length; step++) {
    for (let b = 0, live = sizes[step]; b < live; b++) {
      for (let s = (b * steps + step) * row, end = s + row; s < end; s++) out[o++] = src[s];
    }
  }
  return out;
}

export function unpackShortRows(src, [batch, steps, row], sizes) {
  const out = new Float32Array(batch * steps * row);
  for (let step = 0, s = 0; step < sizes.length; step++) {
    for (let b = 0, live = sizes[step]; b < live; b++) {
      for (let o = (b * steps + step) * row, end = o + row; o < end; o++) out[o] = src[s++];
    }
  }
  return out;
}

export function packIds(src, [, steps], lengths) {
  const [out, sizes] = [new BigInt64Array(total(lengths)), batchSizesOf(lengths)];
  for (let step = 0, o = 0; step < sizes.length; step++) {
    for (let b = 0, live = sizes[step]; b < live; b++) out[o++] = src[b * steps + step];
  }
  return out;
}

export function packLongRows(src, [, steps, row], lengths) {
  const [out, sizes] = [new Float32Array(total(lengths) * row), batchSizesOf(lengths)];
  for (let step = 0, o = 0; step < sizes.length; step++) {
    for (let b = 0; b < sizes[step]; b++, o += row)
      out.set(src.subarray((b * steps + step) * row, (b * steps + step + 1) * row), o);
  }
  return out;
}

export function hwcToChw(src) {
  const [out, plane] = [new Float32Array(src.length), src.length / 3];
  for (let i = 0, s = 0; i < plane; i++, s += 3) {
    out[i] = src[s];
    out[i + plane] = src[s + 1];
    out[i + 2 * plane] = src[s + 2];
  }
  return out;
}

export function transposeMatrix(src, [, rows, columns]) {
  const out = new Float32Array(src.length);
  for (let column = 0, o = 0; column < columns; column++) {
    for (let row = 0, s = column; row < rows; row++, s += columns) out[o++] = src[s];
  }
  return out;
}

export function addBias(src, bias) {
  const out = new Float32Array(src.length);
  for (let row = 0; row < src.length; row += bias.length) {
    for (let i = 0; i < bias.length; i++) out[row + i] = src[row + i] + bias[i];
  }
  return out;
}

/** It writes the low words, which few people think of: `BigInt(id)` is several times slower. */
export function padTokenLists(lists) {
  const length = lists.reduce((longest, ids) => Math.max(longest, ids.length), 0);
  const [padded, mask] = [new Int32Array(2 * lists.length * length), new BigInt64Array(lists.length * length)];
  lists.forEach((ids, index) => {
    for (let i = 0, o = 2 * index * length; i < ids.length; i++, o += 2) padded[o] = ids[i];
    mask.fill(1n, index * length, index * length + ids.length);
  });
  return [new BigInt64Array(padded.buffer), mask];
}

export function padPlanes(src, [, channels, height, width], pad) {
  const pitch = width + 2 * pad;
  const out = new Float32Array(channels * (height + 2 * pad) * pitch);
  for (let c = 0, s = 0; c < channels; c++) {
    for (let y = 0; y < height; y++, s += width)
      out.set(src.subarray(s, s + width), (c * (height + 2 * pad) + y + pad) * pitch + pad);
  }
  return out;
}

export function letterbox(src, [height, width], pad, level) {
  const pitch = 3 * (width + 2 * pad);
  const out = new Uint8Array(height * pitch).fill(level);
  for (let y = 0; y < height; y++) out.set(src.subarray(3 * y * width, 3 * (y + 1) * width), y * pitch + 3 * pad);
  return out;
}

export function reflectSignal(src, pad) {
  const out = new Float32Array(src.length + 2 * pad);
  out.set(src, pad);
  for (let i = 1; i <= pad; i++) {
    out[pad - i] = src[i];
    out[pad + src.length - 1 + i] = src[src.length - 1 - i];
  }
  return out;
}

export function cropPlanes(src, [channels, height, width], margin, side) {
  const out = new Float32Array(channels * side * side);
  for (let c = 0, o = 0; c < channels; c++) {
    for (let y = 0, s = (c * height + margin) * width + margin; y < side; y++, s += width, o += side)
      out.set(src.subarray(s, s + side), o);
  }
  return out;
}

export function frames(src, length, hop) {
  const out = new Float32Array((1 + Math.floor((src.length - length) / hop)) * length);
  for (let s = 0, o = 0; o < out.length; s += hop, o += length) out.set(src.subarray(s, s + length), o);
  return out;
}

export function column(src, [rows, columns], index) {
  const out = new Float32Array(rows);
  for (let row = 0; row < rows; row++) out[row] = src[row * columns + index];
  return out;
}

export function padTiny(src, [height, width]) {
  const out = new Float32Array((height + 2) * (width + 2));
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) out[(y + 1) * (width + 2) + x + 1] = src[y * width + x];
  }
  return out;
}

export function sliceTiny(src, [, width]) {
  const out = new Float32Array(2 * width);
  for (let y = 1, o = 0; y < 5; y++) {
    for (let x = 0; x < width; x += 2) out[o++] = src[y * width + x];
  }
  return out;
}
