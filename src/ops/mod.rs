//! The operations. Each checks its arguments, gives its result's shape, and describes its work as
//! moves. None touches data.

mod add;
mod concat;
mod frame;
mod image_to_tensor;
mod pack;
mod pad;
mod pad_batch;
mod pad_moves;
mod pad_sequence;
mod pad_to;
mod parts;
mod pixel_format;
mod placement;
mod reshape;
mod sequences;
mod slice;
mod slice_text;
mod stack;
mod strided_slice;
mod tensor_to_image;
mod unpack;
mod view;

pub use add::Add;
pub use concat::Concat;
pub use frame::{Frame, FrameOptions};
pub use image_to_tensor::{ImageToTensorOptions, Resample};
pub use pack::{Pack, PackOptions};
pub use pad::{Pad, PadMode, PadOptions, pad_shape};
pub use pad_batch::{PadBatch, PadBatchOptions};
pub use pad_sequence::{PadSequence, PadSequenceOptions, UnpadSequence};
pub use pad_to::{Align, PadToOptions, TargetSize};
pub use parts::Parts;
pub use pixel_format::{ImageLayout, PixelFormat};
pub use placement::{Fit, ImageSize, Resize};
pub use reshape::{element_offset, reshape};
pub use sequences::{MAX_LIST, MAX_RESULTS, Sequences};
pub use slice_text::{MAX_SLICE_TEXT, slice_shape};
pub use stack::Side;
pub use strided_slice::{StridedSliceOptions, strided_slice_shape};
pub use tensor_to_image::ToImage;
pub use unpack::{Packed, Unpack, UnpackOptions};
pub use view::View;

#[cfg(target_arch = "wasm32")]
pub(crate) use slice_text::check_text_length;
