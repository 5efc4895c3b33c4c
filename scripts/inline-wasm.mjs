// Writes the module as a string that stays small when gzipped. `js/wasm/inline.ts` reads it back.
//
// A common byte is one character, so gzip still sees the module's repeats; base64 hides them, and adds
// 30%. A rare one is two. Only characters that a string literal needs no escape for are used.

const BYTES = [...Array(256).keys()];
const ESCAPED = '\0\x07\b\t\n\v\f\r\x1b"\\';
/** The two lowest start a pair. */
const [FIRST_PREFIX, SECOND_PREFIX, ...CODES] = BYTES.filter(
  (code) => code < 0x7f && !ESCAPED.includes(String.fromCharCode(code)),
);

/**
 * @param {Uint8Array} bytes
 * @returns {{ text: string, length: number, lastPrefix: number, byteOfCode: number[] }}
 *   A pair's code is `128 * prefix + character`.
 */
export function inlineWasm(bytes) {
  const counts = new Uint32Array(256);
  for (const byte of bytes) counts[byte]++;
  const spellings = [[], [FIRST_PREFIX], [SECOND_PREFIX]].flatMap((prefix) => CODES.map((code) => [...prefix, code]));
  const [textOfByte, byteOfCode] = [BYTES.map(() => ''), Array(3 * 128).fill(0)];
  for (const [rank, byte] of [...BYTES].sort((a, b) => counts[b] - counts[a]).entries()) {
    textOfByte[byte] = String.fromCharCode(...spellings[rank]);
    byteOfCode[spellings[rank].reduce((prefix, code) => 128 * prefix + code)] = byte;
  }
  return {
    text: Array.from(bytes, (byte) => textOfByte[byte]).join(''),
    length: bytes.length,
    lastPrefix: SECOND_PREFIX,
    byteOfCode,
  };
}
