declare module '#wasm-text' {
  export const text: string;
  export const length: number;
  export const byteOfCode: readonly number[];
}

declare module '#wasm-module' {
  const module: WebAssembly.Module;
  export default module;
}
