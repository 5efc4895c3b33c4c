//! A browser's own `ImageData`, through the SIMD kernels and back.

#![cfg(target_arch = "wasm32")]

use tensorprep::ops::{ImageToTensorOptions, PixelFormat, Resample, ToImage};
use tensorprep::{DType, Layout, Op};
use wasm_bindgen::Clamped;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};
use web_sys::ImageData;

wasm_bindgen_test_configure!(run_in_browser);

#[wasm_bindgen_test]
fn these_tests_run_on_simd() {
    assert!(std::hint::black_box(tensorprep::Tuning::DEFAULT).vectors);
}

#[wasm_bindgen_test]
fn image_data_survives_normalisation() {
    let opaque: Vec<u8> =
        (0..37 * 19 * 4).map(|byte| if byte % 4 == 3 { 255 } else { (byte * 7) as u8 }).collect();
    let image = ImageData::new_with_u8_clamped_array_and_sh(Clamped(&opaque), 37, 19).unwrap();
    let shape = [image.height().into(), image.width().into(), 4];
    let format = PixelFormat {
        mean: Some(&[0.485, 0.456, 0.406]),
        std: Some(&[0.229, 0.224, 0.225]),
        ..Default::default()
    };

    let op = Resample::to_tensor(
        &[Layout::new(DType::Uint8, &shape).unwrap()],
        &ImageToTensorOptions { format, ..Default::default() },
    );
    let input = op.unwrap().apply(&[&image.data()]).unwrap().remove(0);
    let op = ToImage::new(Layout::new(input.dtype, &input.shape).unwrap(), &format);
    let pixels = op.unwrap().apply(&[&input.data]).unwrap().remove(0);

    let restored =
        ImageData::new_with_u8_clamped_array(Clamped(&pixels.data), pixels.shape[1] as u32).unwrap();
    assert_eq!((restored.height(), restored.data().0), (19, opaque));
}
