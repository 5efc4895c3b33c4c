//! The two parsers, on any text: they never panic, and what they accept means what it says.

use super::draw::Draw;
use tensorprep::ops::{View, slice_shape};
use tensorprep::{DType, Dim, Fact, Layout, Op};

/// Text made of the pieces that the grammars care about, or any text at all.
fn text(draw: &mut Draw) -> String {
    if draw.one_in(8) {
        return draw.0.arbitrary().unwrap_or_default();
    }
    let pieces = [
        ":",
        ":",
        ",",
        ",",
        "-",
        "+",
        "0",
        "1",
        "2",
        "7",
        " ",
        "\u{a0}",
        "...",
        "None",
        "S",
        "é",
        "2147483647",
    ];
    (0..draw.int(0, 9)).map(|_| draw.pick(&pieces)).collect()
}

pub fn slice_text(draw: &mut Draw) {
    let (text, strict) = (text(draw), draw.one_in(3));
    let shape = draw.shape(0, 200);
    let dims: Vec<_> = shape.iter().map(|&size| Dim::Known(size)).collect();
    let x = Layout::new(DType::Uint8, &shape).unwrap();
    match (View::slice(x, &text, strict), slice_shape(Some(&dims), &text, strict)) {
        (Ok(op), Ok(Some(inferred))) => {
            let sliced = op.apply(&[&vec![0; x.bytes()]]).unwrap().remove(0);
            assert!(sliced.shape.into_iter().map(Dim::Known).eq(inferred), "{text:?}");
        }
        (Err(error), Err(inferred)) => {
            assert_eq!(error.to_string(), inferred.to_string());
            // The slices in an error, written out again, fail in the same way.
            let Some((_, Fact::List(slices))) = error.facts().iter().find(|(name, _)| *name == "slices")
            else {
                return;
            };
            let again: String = slices
                .iter()
                .map(|slice| if let Fact::Text(text) = slice { format!("{text},") } else { panic!() })
                .collect();
            assert_eq!(View::slice(x, &again, strict).unwrap_err().code(), error.code(), "{text:?}");
        }
        outcomes => panic!("{text:?} on {shape:?} gave {outcomes:?}"),
    }
}

pub fn named_size(draw: &mut Draw) {
    let (name, index) = (text(draw), text(draw));
    let Ok(size) = Dim::parse(&name) else { return };
    // A name that itself ends in an offset is read differently once it stands alone.
    if !matches!(size, Dim::Named(_, 0)) {
        assert_eq!(Dim::parse(&size.to_string()).unwrap(), size, "{name:?}");
    }
    if let Ok(Some(sliced)) = slice_shape(Some(&[size]), &index, false) {
        assert!(sliced.iter().all(|size| !matches!(size, Dim::Known(..0))), "{name:?} by {index:?}");
    }
}
