// The libraries that we race. A peer has a method for each op that it can do; it takes the input and
// the job's `spec`, does whatever a user could do once, and returns the call to time, or nothing.
// Every timed call goes from an ordinary typed array to an ordinary typed array.

export async function loadPeers(modulesUrl) {
  // In Node, jax-js breaks if it sees the global Worker that onnxruntime sets.
  const modules = [
    () => import('./jax.js'),
    () => import('./tensorflow.js'),
    () => import('./onnxruntime.js'),
    () => import('./transformers.js'),
    () => import('./ndarray.js'),
    () => import('./numpy.js'),
    () => import('./pica.js'),
  ];
  const peers = [];
  for (const load of modules) peers.push(...(await (await load()).default(modulesUrl)));
  if (!modulesUrl) Object.defineProperty(globalThis, 'Worker', { get() {}, set() {} });
  return peers;
}
