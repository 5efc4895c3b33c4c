// Runs one suite in this host, which is Node or a page, and sends its rows back.

export async function runSuite(suites, { suite, peers, scalar, ...settings }, { modulesUrl, report }) {
  const builds = { ours: await import('../dist/tensorprep.js') };
  if (scalar) builds.scalar = await import('../build/scalar/tensorprep.js');
  const loaded = peers ? await (await import('./peers/index.js')).loadPeers(modulesUrl) : [];
  return suites[suite]({ ...settings, builds, peers: loaded, report });
}
