// Writes the module as a string that stays small when gzipped. `js/wasm/inline.ts` reads it back.
//
// Each byte is one character, so gzip still sees the module's repeats; base64 hides them, and adds
// 30%. The commonest bytes get the characters that a string literal needs no escape for.

const CODES = [...Array(256).keys()];
const SHORT_ESCAPES = '\0\b\t\n\v\f\r"\'`\\';

/** @param {number} code */
function literalLength(code) {
  if (code >= 0x7f || code === 0x07 || code === 0x1b) return '\\xNN'.length;
  return SHORT_ESCAPES.includes(String.fromCharCode(code)) ? 2 : 1;
}

/**
 * @param {Uint8Array} bytes
 * @returns {{ text: string, byteOfCode: number[] }}
 */
export function inlineWasm(bytes) {
  const counts = new Uint32Array(256);
  for (const byte of bytes) counts[byte]++;
  const commonest = [...CODES].sort((a, b) => counts[b] - counts[a]);
  const shortest = [...CODES].sort((a, b) => literalLength(a) - literalLength(b));
  const codeOfByte = CODES.map((byte) => shortest[commonest.indexOf(byte)]);
  return {
    text: Buffer.from(bytes.map((byte) => codeOfByte[byte])).toString('latin1'),
    byteOfCode: CODES.map((code) => codeOfByte.indexOf(code)),
  };
}
