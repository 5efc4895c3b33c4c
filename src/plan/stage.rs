//! Packs the bytes that a walk reads, so that only they cross into the window.

use super::cost;
use super::kernel::VECTOR;
use super::walk::{Axis, Walk};
use crate::shape::PerAxis;

const CACHE_LINE: i64 = 64;

/// Splits `walk` in two: `carry` becomes a walk from the input to a packed copy at offset 0, and
/// `walk` is pointed at that copy. Returns the bytes in the copy.
///
/// A gap is carried along when that costs less than starting another run. So three of every four
/// channels cross as one block, but one float of every 85 is gathered.
pub fn stage(walk: &mut Walk, carry: &mut Walk) -> i64 {
    // Memory order, not the walk's: a transpose reads its rows whole too.
    let mut order = PerAxis::<u8>::new();
    for (index, axis) in walk.axes.iter().enumerate() {
        let mut place = order.len();
        order.push(index as u8);
        while place > 0 && walk.axes[usize::from(order[place - 1])].src.abs() > axis.src.abs() {
            order.swap(place - 1, place);
            place -= 1;
        }
    }

    (carry.src, carry.dst, carry.run) = (walk.src, 0, walk.run);
    carry.axes.clear();
    walk.src = 0;
    let (mut bytes, mut pitch) = (walk.run, walk.run);
    for &index in &order {
        let axis = &mut walk.axes[usize::from(index)];
        let (stride, last) = (axis.src.abs(), axis.len - 1);
        let packed_stride = if carry.axes.is_empty() && stride <= cost::run(carry.run) {
            carry.run += last * stride;
            bytes = carry.run;
            // With the gap after its last run too, a row goes straight on into the next, and the two loops merge.
            pitch = if stride <= VECTOR { bytes.max(axis.len * stride) } else { bytes };
            stride
        } else {
            if index == 0 && order[0] != 0 && pitch % (8 * CACHE_LINE) == 0 {
                // The kernel reads down these rows. An odd number of lines spreads them over the cache's sets.
                pitch += CACHE_LINE;
            }
            carry.push(Axis { len: axis.len, src: stride, dst: pitch });
            let packed_stride = pitch;
            pitch *= axis.len;
            bytes = pitch;
            packed_stride
        };
        if axis.src < 0 {
            carry.src -= last * stride;
            walk.src += last * packed_stride;
        }
        axis.src = packed_stride * axis.src.signum();
    }
    bytes
}

/// Whether a walk costs less staged and run by a kernel than carried to its place by the host.
pub fn pays(walk: &Walk, carry: &Walk) -> bool {
    cost::carry(carry) + walk.runs() * walk.run < cost::carry(walk)
}
