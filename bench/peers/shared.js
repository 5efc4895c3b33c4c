// What several peers need from a job's `spec`.

export const rangeLength = ([start, stop, step]) => Math.ceil((stop - start) / step);

/** The pads of a letterbox, for `[height, width, channels]`. */
export const letterboxPads = ({ shape }, { side }) => [
  [(side - shape[0]) / 2, (side - shape[0]) / 2],
  [0, 0],
  [0, 0],
];

/** Normalisation as one multiplication and one addition. */
export const affine = ({ mean, std }) => ({
  gain: Float32Array.from(std, (value) => 1 / 255 / value),
  bias: Float32Array.from(std, (value, channel) => -mean[channel] / value),
});

/** The same values, in the class of `like`, for a library that had to widen them. */
export const narrowed = (data, like) => (data.constructor === like.constructor ? data : new like.constructor(data));
