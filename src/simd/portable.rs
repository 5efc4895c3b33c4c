//! SIMD128 instructions as plain loops over lanes.

#[allow(non_camel_case_types, reason = "the name of the WebAssembly type")]
#[derive(Clone, Copy)]
pub struct v128([u8; 16]);

/// A number that fills a lane.
trait Lane: Copy {
    fn get(vector: v128, lane: usize) -> Self;
    fn vector(lane: impl Fn(usize) -> Self) -> v128;
}

macro_rules! lanes {
    ($($type:ty)*) => {$(
        impl Lane for $type {
            #[inline]
            fn get(vector: v128, lane: usize) -> Self {
                Self::from_le_bytes(vector.0.as_chunks().0[lane])
            }

            #[inline]
            fn vector(lane: impl Fn(usize) -> Self) -> v128 {
                let mut bytes = [0; 16];
                for (index, chunk) in bytes.as_chunks_mut().0.iter_mut().enumerate() {
                    *chunk = lane(index).to_le_bytes();
                }
                v128(bytes)
            }
        }
    )*};
}

lanes!(u8 i16 u16 i32 u32 u64 f32 f64);

/// Instructions that combine the same lane of each operand.
macro_rules! lanewise {
    ($($name:ident($($operand:ident),*): $type:ty => $lane:expr;)*) => {$(
        #[inline]
        pub fn $name($($operand: v128),*) -> v128 {
            Lane::vector(|lane| {
                $(let $operand = <$type>::get($operand, lane);)*
                $lane
            })
        }
    )*};
}

lanewise! {
    v128_and(a, b): u64 => a & b;
    v128_or(a, b): u64 => a | b;
    u8x16_add(a, b): u8 => a.wrapping_add(b);
    u16x8_add(a, b): u16 => a.wrapping_add(b);
    i32x4_add(a, b): i32 => a.wrapping_add(b);
    i32x4_sub(a, b): i32 => a.wrapping_sub(b);
    i32x4_min(a, b): i32 => a.min(b);
    i32x4_max(a, b): i32 => a.max(b);
    i32x4_gt(a, b): i32 => -i32::from(a > b);
    u64x2_add(a, b): u64 => a.wrapping_add(b);
    f32x4_add(a, b): f32 => a + b;
    f32x4_mul(a, b): f32 => a * b;
    f32x4_sub(a, b): f32 => a - b;
    f64x2_add(a, b): f64 => a + b;
    f64x2_mul(a, b): f64 => a * b;
    f64x2_pmin(a, b): f64 => if b < a { b } else { a };
    f64x2_pmax(a, b): f64 => if a < b { b } else { a };
}

/// Instructions whose lane `i` is any function of the operands.
macro_rules! by_lane {
    ($($name:ident($($operand:ident: $type:ty),*) = |$i:pat_param| $lane:expr;)*) => {$(
        #[inline]
        pub fn $name($($operand: $type),*) -> v128 {
            Lane::vector(|$i| $lane)
        }
    )*};
}

by_lane! {
    u32x4_splat(value: u32) = |_| value;
    u64x2_splat(value: u64) = |_| value;
    f64x2_splat(value: f64) = |_| value;
    i32x4_shr(a: v128, bits: u32) = |i| i32::get(a, i) >> bits;
    f64x2_promote_low_f32x4(a: v128) = |i| f64::from(f32::get(a, i));
    i16x8_narrow_i32x4(a: v128, b: v128) = |i| i32::get([a, b][i / 4], i % 4).clamp(-0x8000, 0x7fff) as i16;
    u8x16_narrow_i16x8(a: v128, b: v128) = |i| i16::get([a, b][i / 8], i % 8).clamp(0, 0xff) as u8;
    i32x4_dot_i16x8(a: v128, b: v128) = |i| product(a, b, 2 * i).wrapping_add(product(a, b, 2 * i + 1));
    u32x4_shl(a: v128, bits: u32) = |i| u32::get(a, i) << bits;
    u32x4_shr(a: v128, bits: u32) = |i| u32::get(a, i) >> bits;
    u8x16_swizzle(a: v128, table: v128) = |i| a.0.get(usize::from(table.0[i])).copied().unwrap_or(0);
    u32x4_extend_low_u16x8(a: v128) = |i| u32::from(u16::get(a, i));
    u32x4_extend_high_u16x8(a: v128) = |i| u32::from(u16::get(a, 4 + i));
    u16x8_narrow_i32x4(a: v128, b: v128) = |i| i32::get([a, b][i / 4], i % 4).clamp(0, 0xffff) as u16;
}

#[inline]
pub fn i32x4_shuffle<const A: usize, const B: usize, const C: usize, const D: usize>(
    a: v128,
    b: v128,
) -> v128 {
    Lane::vector(|lane| {
        let index = [A, B, C, D][lane];
        u32::get([a, b][index / 4], index % 4)
    })
}

#[inline]
fn product(a: v128, b: v128, lane: usize) -> i32 {
    i32::from(i16::get(a, lane)) * i32::from(i16::get(b, lane))
}

#[inline(always)]
pub fn zip_lanes(width: usize, a: v128, b: v128) -> (v128, v128) {
    match width {
        1 => zip_as::<u8>(a, b),
        2 => zip_as::<u16>(a, b),
        4 => zip_as::<u32>(a, b),
        _ => zip_as::<u64>(a, b),
    }
}

#[inline(always)]
fn zip_as<T: Lane>(a: v128, b: v128) -> (v128, v128) {
    let half = |start: usize| T::vector(|lane| T::get(if lane % 2 == 0 { a } else { b }, start + lane / 2));
    (half(0), half(8 / size_of::<T>()))
}
