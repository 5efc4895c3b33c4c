//! Errors as values: a code, a message, and the facts that the message is made of.

use std::fmt;

/// The result of anything that checks its arguments.
pub type Result<T> = std::result::Result<T, Error>;

/// The kind of mistake behind an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    /// Too many or too few indices, bounds, pads or axes, or an axis that the shape lacks.
    InvalidRank,
    /// An index, a strict bound or a length goes past its axis.
    OutOfBounds,
    /// Shapes, lengths or buffers that don't fit each other.
    InvalidShape,
    /// A dtype that doesn't fit the op or the other inputs.
    InvalidDtype,
    /// Any other bad argument.
    InvalidArgument,
    /// A rank, a size or a side past its limit.
    TooLarge,
}

impl Code {
    /// The code as JavaScript spells it, such as `INVALID_RANK`.
    pub fn name(self) -> &'static str {
        match self {
            Self::InvalidRank => "INVALID_RANK",
            Self::OutOfBounds => "OUT_OF_BOUNDS",
            Self::InvalidShape => "INVALID_SHAPE",
            Self::InvalidDtype => "INVALID_DTYPE",
            Self::InvalidArgument => "INVALID_ARGUMENT",
            Self::TooLarge => "TOO_LARGE",
        }
    }
}

/// One value that an [`Error`] reports.
#[derive(Clone, Debug, PartialEq)]
pub enum Fact {
    /// An unknown size or shape.
    Null,
    /// A size, an index or a count.
    Integer(i64),
    /// Any other number.
    Float(f64),
    /// A name or a piece of a slice.
    Text(String),
    /// A shape or another list.
    List(Vec<Fact>),
}

/// Anything that an error can report.
pub(crate) trait ToFact {
    fn to_fact(&self) -> Fact;
}

macro_rules! facts {
    ($($type:ty: |$value:ident| $fact:expr;)*) => {$(
        impl ToFact for $type {
            fn to_fact(&self) -> Fact {
                let $value = self;
                $fact
            }
        }
    )*};
}

facts! {
    i64: |value| Fact::Integer(*value);
    usize: |value| Fact::Integer(*value as i64);
    f64: |value| Fact::Float(*value);
    &str: |value| Fact::Text((*value).into());
    Fact: |value| value.clone();
}

impl<T: ToFact> ToFact for &[T] {
    fn to_fact(&self) -> Fact {
        Fact::list(self.len(), &|index| self[index].to_fact())
    }
}

impl Fact {
    #[inline(never)]
    pub(crate) fn list(len: usize, item: &dyn Fn(usize) -> Fact) -> Self {
        Self::List((0..len).map(item).collect())
    }

    fn print(&self, text: &mut String, print_float: fn(f64) -> String) {
        match self {
            Self::Null => text.push_str("null"),
            Self::Integer(value) => text.push_str(&value.to_string()),
            Self::Float(value) => text.push_str(&print_float(*value)),
            Self::Text(value) => text.push_str(value),
            Self::List(items) => {
                text.push('[');
                for (index, item) in items.iter().enumerate() {
                    text.push_str(if index > 0 { ", " } else { "" });
                    item.print(text, print_float);
                }
                text.push(']');
            }
        }
    }
}

/// Why a call was refused. Nothing has been written when one is returned.
#[derive(Debug)]
pub struct Error(Box<Refusal>);

#[derive(Debug)]
struct Refusal {
    code: Code,
    /// The message, with a `{}` for each of the first facts.
    template: &'static str,
    facts: Vec<(&'static str, Fact)>,
}

impl Error {
    #[cold]
    #[inline(never)]
    pub(crate) fn new(code: Code, template: &'static str, facts: &[(&'static str, &dyn ToFact)]) -> Self {
        let error = Self(Box::new(Refusal { code, template, facts: Vec::new() }));
        facts.iter().fold(error, |error, &(name, fact)| error.with(name, fact))
    }

    /// Adds a fact that the message doesn't mention.
    #[cold]
    #[inline(never)]
    pub(crate) fn with(mut self, name: &'static str, fact: &dyn ToFact) -> Self {
        self.0.facts.push((name, fact.to_fact()));
        self
    }

    /// The kind of mistake.
    pub fn code(&self) -> Code {
        self.0.code
    }

    /// The values involved, by name.
    pub fn facts(&self) -> &[(&'static str, Fact)] {
        &self.0.facts
    }

    /// The message. The caller prints floats, because Rust's printer would add 12 KB to the wasm.
    pub(crate) fn message(&self, print_float: fn(f64) -> String) -> String {
        let mut text = String::new();
        let mut facts = self.facts().iter();
        for character in self.0.template.chars() {
            match character {
                '{' => facts.next().iter().for_each(|(_, fact)| fact.print(&mut text, print_float)),
                '}' => {}
                _ => text.push(character),
            }
        }
        text
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message(|value| value.to_string()))
    }
}

impl std::error::Error for Error {}

/// Builds an [`Error`]. Each `{}` takes the next fact; a bare name is short for `name = name`.
macro_rules! error {
    ($code:ident, $template:literal $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        $crate::Error::new(
            $crate::Code::$code,
            $template,
            &[$((stringify!($name), &$crate::error::error!(@value $name $($value)?))),*],
        )
    };
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
}

/// Returns an [`error!`] unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($error:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error::error!($($error)*));
        }
    };
}

pub(crate) use {ensure, error};
