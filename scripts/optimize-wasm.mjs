// Shrinks the compiled module, and holds it to the features of the oldest supported runtimes.

import binaryen from 'binaryen';

const { Features } = binaryen;
/** @type {(func: binaryen.FunctionRef, body: binaryen.ExpressionRef) => void} */
// @ts-expect-error Its typings leave this class out.
const setBody = binaryen.Function.setBody;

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

/** What those messages print. They stay in the function table, and would keep Rust's formatter alive. */
const PANIC_ARGUMENTS = /^<(&str|u32|core.*::Borrow(Mut)?Error) as .*::Display>::fmt|::Write>::write_fmt/;

/** js-sys leaves these in the function table. Only a Rust closure handed to JavaScript would call one. */
const CLOSURE_SHIMS = /^wasm_bindgen.*::convert::closures::/;

/**
 * Gives each function in `src/simd/narrow.rs` its one instruction.
 * @param {binaryen.Module} module
 * @param {Map<string, binaryen.FunctionRef>} functions by name
 */
function restoreNarrowing(module, functions) {
  const instructions = {
    i16x8_narrow_i32x4: module.i16x8.narrow_i32x4_s,
    u16x8_narrow_i32x4: module.i16x8.narrow_i32x4_u,
    u8x16_narrow_i16x8: module.i8x16.narrow_i16x8_u,
  };
  for (const [intrinsic, instruction] of Object.entries(instructions)) {
    const [, func] = [...functions].find(([name]) => name.includes(`::simd::narrow::${intrinsic}`)) ?? [];
    if (!func) throw new Error(`The module has no ${intrinsic} to replace.`);
    setBody(func, instruction(module.local.get(0, binaryen.v128), module.local.get(1, binaryen.v128)));
  }
}

/**
 * @param {Uint8Array} bytes
 * @param {{ simd: boolean }} options
 * @returns {Uint8Array}
 */
export function optimizeWasm(bytes, { simd }) {
  const module = binaryen.readBinary(bytes);
  module.setFeatures(BASELINE | (simd ? Features.SIMD128 : 0));
  if (!module.validate()) throw new Error('The module uses a WebAssembly feature outside the baseline.');
  const all = Array.from({ length: module.getNumFunctions() }, (_, index) => module.getFunctionByIndex(index));
  const functions = new Map(all.map((func) => [binaryen.getFunctionInfo(func).name, func]));
  for (const [name, func] of functions) {
    // The checks stay, and still trap. Only the formatting goes.
    if ([PANICS, PANIC_ARGUMENTS, CLOSURE_SHIMS].some((names) => names.test(name))) setBody(func, module.unreachable());
  }
  if (simd) restoreNarrowing(module, functions);
  if (!module.validate()) throw new Error('A replaced function body does not fit its signature.');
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
