//! A move in bytes, with as few axes as will describe it.

use crate::moves::{Move, Source, Tile};
use crate::shape::PerAxis;

/// One loop of a [`Walk`]. Strides are in bytes, and may be negative or 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axis {
    pub len: i64,
    pub src: i64,
    pub dst: i64,
}

impl Axis {
    /// A loop that runs once.
    pub const ONCE: Self = Self { len: 1, src: 0, dst: 0 };
}

/// Copies `run` bytes from offset `src` to offset `dst`, at every index of `axes`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Walk {
    pub src: i64,
    pub dst: i64,
    pub run: i64,
    /// Innermost first. None has a length of 1.
    pub axes: PerAxis<Axis>,
}

impl Walk {
    #[inline(always)]
    pub fn new(src: i64, dst: i64, run: i64) -> Self {
        Self { src, dst, run, axes: PerAxis::new() }
    }

    /// A walk over `axes`, innermost first.
    #[inline(always)]
    pub fn over(src: i64, dst: i64, run: i64, axes: &[Axis]) -> Self {
        let mut walk = Self::new(src, dst, run);
        axes.iter().for_each(|&axis| walk.push(axis));
        walk
    }

    /// Adds an outer loop, or folds it into the one inside if it continues that on both sides.
    ///
    /// Cropping the rows of a `[480, 640, 3]` image folds all three axes into one run. Cropping its
    /// columns folds two, and leaves a loop over 480 runs.
    #[inline(never)]
    pub fn push(&mut self, outer: Axis) {
        match self.axes.last_mut() {
            _ if outer.len == 1 => {}
            None if outer.src == self.run && outer.dst == self.run => self.run *= outer.len,
            Some(inner) if outer.src == inner.src * inner.len && outer.dst == inner.dst * inner.len => {
                inner.len *= outer.len;
            }
            _ => self.axes.push(outer),
        }
    }

    /// The loop at `depth`, or one that runs once.
    pub fn axis(&self, depth: usize) -> Axis {
        self.axes.get(depth).copied().unwrap_or(Axis::ONCE)
    }

    /// The loops from `depth` outwards.
    pub fn outer(&self, depth: usize) -> &[Axis] {
        self.axes.get(depth..).unwrap_or(&[])
    }

    pub fn runs(&self) -> i64 {
        self.axes.iter().map(|axis| axis.len).product()
    }

    /// The bytes of the source from the first to the last that it reads.
    pub fn reach(&self) -> i64 {
        self.axes.iter().fold(self.run, |bytes, axis| bytes + (axis.len - 1) * axis.src.abs())
    }

    /// Swaps the source and the destination.
    pub fn reverse(&mut self) {
        (self.src, self.dst) = (self.dst, self.src);
        for axis in &mut self.axes {
            (axis.src, axis.dst) = (axis.dst, axis.src);
        }
    }

    /// The bytes that the innermost loop fills, if all it does is repeat one run.
    pub fn repeated_bytes(&self) -> Option<i64> {
        self.axes.first().filter(|axis| axis.src == 0 && axis.dst == self.run).map(|axis| axis.len * self.run)
    }

    /// Makes this the part of `mv` that lies in `tile`, or returns false if none does.
    ///
    /// Destination offsets are into a buffer that holds just the tile, and so are an echo's source
    /// offsets. A fill reads offset 0.
    pub fn clip(&mut self, mv: Move, tile: &Tile, width: i64) -> bool {
        (self.src, self.dst, self.run) = (0, 0, width);
        self.axes.clear();
        let mut pitch = width;
        for (axis, (span, range)) in mv.spans.iter().zip(tile).enumerate().rev() {
            let start = span.start.max(range.start);
            let len = (span.start + span.len).min(range.end) - start;
            if len <= 0 {
                return false;
            }
            let dst = (start - range.start) * pitch;
            let (src, stride) = match mv.source {
                Source::Input { .. } => ((start - span.start) * span.stride * width, span.stride * width),
                Source::Fill(_) => (0, 0),
                Source::Echo { axis: echoed, from, step } if echoed == axis => {
                    ((from - range.start) * pitch, step * pitch)
                }
                Source::Echo { .. } => (dst, pitch),
            };
            self.src += src;
            self.dst += dst;
            self.push(Axis { len, src: stride, dst: pitch });
            pitch *= range.end - range.start;
        }
        if let Source::Input { offset, .. } = mv.source {
            self.src += offset * width;
        }
        true
    }
}

/// Calls `visit` with the source and destination offset at every index of `axes`.
#[inline]
pub fn for_each_offset(axes: &[Axis], src: i64, dst: i64, visit: &mut dyn FnMut(i64, i64)) {
    match axes {
        [] => visit(src, dst),
        [inner @ .., outer] => {
            for index in 0..outer.len {
                for_each_offset(inner, src + index * outer.src, dst + index * outer.dst, visit);
            }
        }
    }
}
