//! The pieces that slice text and named sizes share.
//!
//! Text is cut only by methods that can't panic: that message would bring 2 KB of Unicode tables into the wasm.

/// Drops spaces of any kind, and the byte-order mark that pasted text may bring.
#[inline(never)]
pub(crate) fn trim(text: &str) -> &str {
    text.trim_matches(|character: char| character.is_whitespace() || character == '\u{feff}')
}

/// A decimal integer with an optional sign. It saturates, since a bound that large means "the end".
pub(crate) fn integer(text: &str) -> Option<i64> {
    let (sign, digits) = match text.split_at_checked(1)? {
        ("-", digits) => (-1, trim(digits)),
        ("+", digits) => (1, trim(digits)),
        _ => (1, text),
    };
    let mut magnitude = None;
    for digit in digits.bytes() {
        let digit = char::from(digit).to_digit(10)?;
        let tens = magnitude.unwrap_or(0);
        magnitude =
            Some(if tens > i64::MAX / 10 { i64::MAX } else { (tens * 10).saturating_add(digit.into()) });
    }
    Some(sign * magnitude?)
}
