// Writes the module as a string that stays small when gzipped. `js/wasm/inline.ts` reads it back.
//
// A common byte is one character, so gzip still sees the module's repeats; base64 hides them, and adds
// 30%. A rare one is two. Only characters that a string literal needs no escape for are used.

import binaryen from 'binaryen';

const BYTES = [...Array(256).keys()];
const ESCAPED = '\0\x07\b\t\n\v\f\r\x1b"\\';
/** The two lowest start a pair. */
const [FIRST_PREFIX, SECOND_PREFIX, ...CODES] = BYTES.filter(
  (code) => code < 0x7f && !ESCAPED.includes(String.fromCharCode(code)),
);

/**
 * @param {Uint8Array} bytes
 * @returns {{ text: string, decoder: number[] }}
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
  const text = Array.from(bytes, (byte) => textOfByte[byte]).join('');
  return { text, decoder: [...decoderFor(text.length, byteOfCode)] };
}

/**
 * A module that decodes the text in place. The same loop in JavaScript is over before it has been
 * optimised, and takes up to four times as long.
 *
 * @param {number} length of the text, after which the table goes
 * @param {number[]} byteOfCode A pair's code is `128 * prefix + character`.
 */
function decoderFor(length, byteOfCode) {
  const pages = Math.ceil((length + byteOfCode.length) / 65536);
  const table = byteOfCode.map((byte) => `\\${byte.toString(16).padStart(2, '0')}`).join('');
  /** @type {(local: string) => string} */
  const advance = (local) => `(local.set ${local} (i32.add (local.get ${local}) (i32.const 1)))`;
  const source = `(module
    (memory (export "memory") ${pages} ${pages})
    (data (i32.const ${length}) "${table}")
    (func (export "decode") (result i32) (local $read i32) (local $written i32) (local $code i32)
      (loop $next
        (local.set $code (i32.load8_u (local.get $read)))
        (if (i32.le_u (local.get $code) (i32.const ${SECOND_PREFIX})) (then
          ${advance('$read')}
          (local.set $code (i32.add (i32.mul (local.get $code) (i32.const 128)) (i32.load8_u (local.get $read))))))
        (i32.store8 (local.get $written) (i32.load8_u offset=${length} (local.get $code)))
        ${advance('$read')}
        ${advance('$written')}
        (br_if $next (i32.lt_u (local.get $read) (i32.const ${length}))))
      (local.get $written)))`;
  return binaryen.parseText(source).emitBinary();
}
