//! NumPy's basic indexing, written as text: `1:, ..., ::-1`.

use super::View;
use super::slice::{Index, Notation, Slicing};
use crate::error::{Fact, Result, ToFact, ensure, error};
use crate::text::{integer, trim};
use crate::{Dim, Layout};

/// The longest index text, in characters. The longest that means anything is under 3,000.
pub const MAX_SLICE_TEXT: usize = 10_000;

impl View {
    /// Slices by NumPy's basic indexing. Under `strict`, a bound outside its axis is an error.
    ///
    /// # Errors
    /// Malformed text, too many indices, a step of 0, or an index outside its axis.
    pub fn slice(x: Layout, index: &str, strict: bool) -> Result<Self> {
        Slicing { notation: &Text::new(index)?, strict }.view(x)
    }
}

/// The shape that [`View::slice`] would give. `None` is a shape of unknown rank.
///
/// # Errors
/// Those that the op would return, whatever the names stand for.
pub fn slice_shape<'a>(
    shape: Option<&'a [Dim<'a>]>,
    index: &str,
    strict: bool,
) -> Result<Option<Vec<Dim<'a>>>> {
    Slicing { notation: &Text::new(index)?, strict }.shape(shape)
}

/// Refuses text that is too long, so that the bindings can do so before they copy it.
pub(crate) fn check_text_length(argument: &str, length: usize) -> Result<()> {
    ensure!(
        length <= MAX_SLICE_TEXT,
        InvalidArgument,
        "{} has {} characters; it may have at most {}",
        argument,
        length,
        max = MAX_SLICE_TEXT,
    );
    Ok(())
}

struct Text<'a>(&'a str);

impl<'a> Text<'a> {
    fn new(text: &'a str) -> Result<Self> {
        check_text_length("index", text.len())?;
        Ok(Self(trim(text)))
    }

    /// One comma may end the text.
    fn positions(&self) -> impl Iterator<Item = &'a str> {
        self.0.split_terminator([',']).map(trim)
    }
}

impl<'a> Notation<'a> for Text<'_> {
    fn indices(&self) -> Result<Vec<Index<'a>>> {
        let mut indices = Vec::with_capacity(4);
        for slice in self.positions() {
            indices.push(parse(slice).ok_or_else(|| {
                error!(
                    InvalidArgument,
                    "\"{}\" in \"{}\" is not an index; between commas, write an integer, start:stop:step, \"...\" or None, with no brackets",
                    slice,
                    index = self.0,
                )
            })?);
        }
        Ok(indices)
    }

    fn print(&self) -> Vec<Fact> {
        self.positions().map(|slice| slice.to_fact()).collect()
    }
}

fn parse<'a>(slice: &str) -> Option<Index<'a>> {
    let (mut bounds, mut count) = ([None; 3], 0);
    for bound in slice.split([':']).map(trim) {
        *bounds.get_mut(count)? = match bound {
            "" | "None" => None,
            "..." => return (slice == bound).then_some(Index::Ellipsis),
            _ => Some(integer(bound)?),
        };
        count += 1;
    }
    match (count, bounds) {
        (1, [Some(index), ..]) => Some(Index::At(Dim::Known(index))),
        (1, _) => (!slice.is_empty()).then_some(Index::NewAxis),
        (_, [start, stop, step]) => Some(Index::Range {
            start: start.map(Dim::Known),
            stop: stop.map(Dim::Known),
            step: step.unwrap_or(1),
        }),
    }
}
