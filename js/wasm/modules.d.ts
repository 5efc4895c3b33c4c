declare module '#wasm-text' {
  export const text: string;
  /** A character up to this one starts a pair. */
  export const lastPrefix: number;
  export const length: number;
  export const byteOfCode: readonly number[];
}

declare module '#wasm-module' {
  const module: WebAssembly.Module;
  export default module;
}
