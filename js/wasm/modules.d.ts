declare module '#wasm-text' {
  export const text: string;
  export const decoder: readonly number[];
}

declare module '#wasm-module' {
  const module: WebAssembly.Module;
  export default module;
}
