//! What every op can do once its arguments are checked, and how it runs on slices.

use crate::error::{Result, ensure};
use crate::ops::Sequences;
use crate::plan::shuffle::Shuffles;
use crate::stream::{Slices, Stream, WINDOW_BYTES};
use crate::{DType, Layout, Tuning};

/// A tensor that owns its little-endian, row-major bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tensor {
    /// The element type.
    pub dtype: DType,
    /// The size of each axis.
    pub shape: Vec<i64>,
    /// The elements.
    pub data: Vec<u8>,
}

/// An operation whose arguments have been checked. It can be applied any number of times.
pub trait Op {
    /// The bytes in input number `index`, or `None` past the last input.
    fn input_bytes(&self, index: usize) -> Option<usize>;

    /// Calls `visit` with the layout of each result.
    ///
    /// # Errors
    /// The first that `visit` returns.
    fn results(&self, visit: &mut dyn FnMut(Layout) -> Result<()>) -> Result<()>;

    /// The same results at once, if they are a list of sequences.
    #[doc(hidden)]
    fn result_list(&self) -> Option<&Sequences> {
        None
    }

    /// Writes every byte of every result.
    #[doc(hidden)]
    fn run(&self, stream: &mut Stream);

    /// Applies the op, and returns new tensors.
    ///
    /// # Errors
    /// Inputs that differ in number or size from the layouts that the op was built for.
    fn apply(&self, inputs: &[&[u8]]) -> Result<Vec<Tensor>>
    where
        Self: Sized,
    {
        check_inputs(self, inputs)?;
        let mut tensors = Vec::new();
        self.results(&mut |layout| {
            tensors.push(Tensor {
                dtype: layout.dtype(),
                shape: layout.shape().into(),
                data: vec![0; layout.bytes()],
            });
            Ok(())
        })?;
        let results = &mut tensors.iter_mut().map(|tensor| &mut tensor.data[..]).collect::<Vec<_>>();
        run(self, Slices { inputs, results }, Tuning::DEFAULT, true);
        Ok(tensors)
    }

    /// Applies the op, and overwrites `results`.
    ///
    /// # Errors
    /// Inputs or results of the wrong number or size. Nothing is written then.
    fn apply_into(&self, inputs: &[&[u8]], results: &mut [&mut [u8]], tuning: Tuning) -> Result<()>
    where
        Self: Sized,
    {
        check_inputs(self, inputs)?;
        let mut sizes = Vec::new();
        self.results(&mut |layout| {
            sizes.push(layout.bytes());
            Ok(())
        })?;
        check_sizes("results", &results.iter().map(|result| result.len()).collect::<Vec<_>>(), &sizes)?;
        run(self, Slices { inputs, results }, tuning, false);
        Ok(())
    }
}

fn check_inputs(op: &dyn Op, inputs: &[&[u8]]) -> Result<()> {
    let sizes: Vec<_> = (0..).map_while(|index| op.input_bytes(index)).collect();
    check_sizes("inputs", &inputs.iter().map(|input| input.len()).collect::<Vec<_>>(), &sizes)
}

fn check_sizes(argument: &str, given: &[usize], expected: &[usize]) -> Result<()> {
    ensure!(
        given == expected,
        InvalidShape,
        "the {} have {} bytes, but must have {}",
        argument,
        given,
        expected
    );
    Ok(())
}

fn run(op: &dyn Op, mut slices: Slices, tuning: Tuning, zeroed: bool) {
    op.run(&mut Stream::new(&mut slices, &mut vec![0; WINDOW_BYTES], &mut Shuffles::new(), tuning, zeroed));
}

/// Implements [`Op`] for a type that has `input_bytes` and one `result`, which its [`crate::moves::Moves`] write.
macro_rules! moving_op {
    ($type:ty) => {
        impl $crate::Op for $type {
            fn input_bytes(&self, index: usize) -> Option<usize> {
                (index == 0).then_some(self.input_bytes)
            }

            fn results(
                &self,
                visit: &mut dyn FnMut($crate::Layout) -> $crate::Result<()>,
            ) -> $crate::Result<()> {
                visit(self.result.get())
            }

            fn run(&self, stream: &mut $crate::stream::Stream) {
                stream.write(0, self.result.get(), self);
            }
        }
    };
}

pub(crate) use moving_op;
