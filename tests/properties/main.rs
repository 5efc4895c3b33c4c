//! Seeded property tests. Natively they run the kernels on the portable vector layer, and under
//! `wasm-pack test` on SIMD128, with a 32-bit `usize`. `CASES` sets how many a native run tries.

mod draw;
mod images;
mod naive;
mod sequences;
mod tensors;
mod text;

use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

fn for_each_seed(default_cases: u64, property: fn(&mut draw::Draw)) {
    let cases = std::env::var("CASES").map_or(default_cases, |cases| cases.parse().unwrap());
    for seed in 0..cases {
        let mut bytes = [0; 2048];
        fastrand::Rng::with_seed(seed).fill(&mut bytes);
        property(&mut draw::Draw(arbitrary::Unstructured::new(&bytes)));
    }
}

macro_rules! properties {
    ($($module:ident::$name:ident * $cases:literal),* $(,)?) => {$(
        #[wasm_bindgen_test(unsupported = test)]
        fn $name() {
            for_each_seed($cases, $module::$name);
        }
    )*};
}

properties! {
    tensors::pad * 1500,
    tensors::slice * 1500,
    tensors::transpose * 1000,
    tensors::frame * 400,
    tensors::concat * 400,
    tensors::add * 600,
    sequences::pack * 500,
    sequences::pad_sequence * 300,
    sequences::pad_batch * 300,
    images::resize * 300,
    images::to_tensor * 400,
    images::to_image * 200,
    text::slice_text * 3000,
    text::named_size * 3000,
}
