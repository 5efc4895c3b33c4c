// Shrinks the compiled module, and holds it to the features of the oldest supported runtimes.

import binaryen from 'binaryen';

const { Features } = binaryen;

/** What Chrome 115, Firefox 115, Safari 16.4 and Node 18 all have, beside SIMD128. */
const BASELINE =
  Features.BulkMemory |
  Features.BulkMemoryOpt |
  Features.CallIndirectOverlong |
  Features.Multivalue |
  Features.MutableGlobals |
  Features.NontrappingFPToInt |
  Features.ReferenceTypes |
  Features.SignExt;

/** Functions that only format a panic's message and trap. A release build has nowhere to print it. */
const PANICS =
  /::panicking::|slice_error_fail|slice_index_fail|len_mismatch_fail|(unwrap|expect)_failed|panic_already|fmt.*::Debug.*::fmt/;

/** js-sys leaves these in the function table. Only a Rust closure handed to JavaScript would call one. */
const CLOSURE_SHIMS = /^wasm_bindgen.*::convert::closures::/;

/**
 * @param {Uint8Array} bytes
 * @param {{ simd: boolean }} options
 * @returns {Uint8Array}
 */
export function optimizeWasm(bytes, { simd }) {
  const module = binaryen.readBinary(bytes);
  module.setFeatures(BASELINE | (simd ? Features.SIMD128 : 0));
  if (!module.validate()) throw new Error('The module uses a WebAssembly feature outside the baseline.');
  for (let index = 0; index < module.getNumFunctions(); index++) {
    const func = module.getFunctionByIndex(index);
    // The checks stay, and still trap. Only the formatting goes.
    const { name } = binaryen.getFunctionInfo(func);
    if (!PANICS.test(name) && !CLOSURE_SHIMS.test(name)) continue;
    // @ts-expect-error Its typings leave this class out.
    binaryen.Function.setBody(func, module.unreachable());
  }
  binaryen.setOptimizeLevel(3);
  binaryen.setShrinkLevel(1);
  // Engines compile and tier up function by function, so one that is merged into its caller waits for it.
  binaryen.setOneCallerInlineMaxSize(64);
  binaryen.setDebugInfo(Boolean(process.env.TENSORPREP_NAMES));
  module.optimize();
  module.optimize();
  module.runPasses(['strip-producers', 'strip-target-features']);
  return module.emitBinary();
}
