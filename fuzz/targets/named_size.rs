#![no_main]

use tensorprep_fuzz::{draw::Draw, text};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| text::named_size(&mut Draw(arbitrary::Unstructured::new(bytes))));
