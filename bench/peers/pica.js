import createPica from 'pica';

export default async function load() {
  const pica = createPica({ features: ['js', 'wasm'] });
  const resize =
    ({ data, shape: [height, width] }, to) =>
    () =>
      pica.resizeBuffer({ src: data, width, height, toWidth: to.width, toHeight: to.height, filter: 'lanczos3' });
  return [{ name: 'pica', resize }];
}
