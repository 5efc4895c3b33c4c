//! The pieces that slice text and named sizes share.

/// Drops spaces of any kind, and the byte-order mark that pasted text may bring.
#[inline(never)]
pub(crate) fn trim(text: &str) -> &str {
    text.trim_matches(|character: char| character.is_whitespace() || character == '\u{feff}')
}

/// A decimal integer with an optional sign. It saturates, since a bound that large means "the end".
pub(crate) fn integer(text: &str) -> Option<i64> {
    let (sign, digits) = match text.as_bytes().first()? {
        b'-' => (-1, trim(&text[1..])),
        b'+' => (1, trim(&text[1..])),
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
