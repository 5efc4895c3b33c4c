/** The module as an import, for Cloudflare Workers, which refuse to compile bytes. */

import module from '#wasm-module';

export const compile = (): WebAssembly.Module => module;
