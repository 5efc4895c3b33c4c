declare module '#wasm-text' {
  const text: string;
  export default text;
}

declare module '#wasm-module' {
  const module: WebAssembly.Module;
  export default module;
}
