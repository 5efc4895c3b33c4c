//! Draws arguments from a string of bytes: seeded ones in the tests, and the fuzzer's under `fuzz/`.

use arbitrary::Unstructured;
use tensorprep::{DType, Layout, Op, Scalar, Tensor, Tuning};

pub struct Draw<'a>(pub Unstructured<'a>);

impl Draw<'_> {
    pub fn int(&mut self, low: i64, high: i64) -> i64 {
        self.0.int_in_range(low..=high).unwrap_or(low)
    }

    pub fn one_in(&mut self, odds: i64) -> bool {
        self.int(1, odds) == odds
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.int(0, choices.len() as i64 - 1) as usize]
    }

    /// One dtype of each width, since moves know nothing else of them.
    pub fn dtype(&mut self) -> DType {
        self.pick(&[DType::Uint8, DType::Int16, DType::Uint32, DType::Int64])
    }

    /// Sizes that are mostly like channels, a vector's lanes or a row, with about `budget` elements at most.
    pub fn shape(&mut self, min_rank: i64, mut budget: i64) -> Vec<i64> {
        let mut shape = Vec::new();
        for _ in 0..self.int(min_rank, 5) {
            let longest = self.pick(&[4, 4, 20, 70, 3000]).min(budget.max(1));
            let size = if self.one_in(60) { 0 } else { self.int(1, longest) };
            budget /= size.max(1);
            shape.insert(self.int(0, shape.len() as i64) as usize, size);
        }
        shape
    }

    pub fn tensor(&mut self, dtype: DType, shape: &[i64]) -> Tensor {
        let mut data = vec![0; shape.iter().product::<i64>() as usize * dtype.width()];
        fastrand::Rng::with_seed(self.int(0, 1 << 16) as u64).fill(&mut data);
        Tensor { dtype, shape: shape.into(), data }
    }

    pub fn any_tensor(&mut self, min_rank: i64) -> Tensor {
        let (dtype, shape) = (self.dtype(), self.shape(min_rank, 12_000));
        self.tensor(dtype, &shape)
    }

    /// A fill, and its bytes.
    pub fn fill(&mut self, dtype: DType) -> (Scalar, Vec<u8>) {
        let value = self.pick(&[0, 1, 0x0102_0304_0506_0708_i64 >> (64 - 8 * dtype.width())]);
        (Scalar::Int(value), value.to_le_bytes()[..dtype.width()].into())
    }

    pub fn permutation(&mut self, len: usize) -> Vec<i64> {
        let mut order = Vec::new();
        (0..len as i64).for_each(|item| order.insert(self.int(0, item) as usize, item));
        order
    }

    /// Applies `op` to new results and to dirty ones, with a window whose edges small tensors cross.
    #[track_caller]
    pub fn check(&mut self, op: &(impl Op + std::fmt::Debug), inputs: &[Tensor], expected: &[Tensor]) {
        let inputs: Vec<&[u8]> = inputs.iter().map(|input| &input.data[..]).collect();
        assert!(op.apply(&inputs).unwrap() == expected, "{op:?}");
        let most = self.pick(&[64, 1024, 16_384, 1 << 17]);
        let tuning = Tuning {
            tile_bytes: self.int(8, most) as usize,
            vectors: !self.one_in(5),
            direct: self.one_in(2),
        };
        let mut dirty: Vec<_> = expected.iter().map(|tensor| vec![0xa5; tensor.data.len()]).collect();
        op.apply_into(&inputs, &mut dirty.iter_mut().map(|data| &mut data[..]).collect::<Vec<_>>(), tuning)
            .unwrap();
        assert!(dirty.iter().eq(expected.iter().map(|tensor| &tensor.data)), "{op:?} under {tuning:?}");
    }
}

pub fn layout(tensor: &Tensor) -> Layout<'_> {
    Layout::new(tensor.dtype, &tensor.shape).unwrap()
}
