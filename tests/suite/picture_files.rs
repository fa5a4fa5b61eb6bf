//! Picture files as cameras and editors really write them.

use image::codecs::jpeg::JpegEncoder;
use image::codecs::png::PngEncoder;
use image::codecs::webp::WebPEncoder;
use image::{ExtendedColorType, ImageEncoder, RgbImage};
use pixelprobe::*;

use crate::support::*;

fn picture() -> RgbImage {
    RgbImage::from_fn(64, 48, |x, y| image::Rgb([(x * 4) as u8, (y * 5) as u8, (x * y) as u8]))
}

fn encode(mut encoder: impl ImageEncoder, picture: &RgbImage, exif: &[u8]) {
    encoder.set_exif_metadata(exif.to_vec()).unwrap();
    encoder.write_image(picture, picture.width(), picture.height(), ExtendedColorType::Rgb8).unwrap();
}

fn open(bytes: &[u8]) -> Result<Canvas<'static>> {
    Canvas::open(Sandbox::new().write("picture", bytes))
}

#[test]
fn broken_exif_data_is_passed_over() -> Result<()> {
    let [mut png, mut jpeg, mut webp] = [const { Vec::new() }; 3];
    let exif = b"MM\0*\xFF\xFF\xFF\xF0 not a directory";
    encode(PngEncoder::new(&mut png), &picture(), exif);
    encode(JpegEncoder::new(&mut jpeg), &picture(), exif);
    encode(WebPEncoder::new_lossless(&mut webp), &picture(), exif);
    // A WebP keeps it last, so this cuts it short. In the PNG, its checksum is now wrong.
    let (cut, mut flipped) = (webp[..webp.len() - 9].to_vec(), png.clone());
    flipped[png.windows(4).position(|name| name == b"eXIf").unwrap() + 6] ^= 1;
    for bytes in [png, flipped, jpeg, webp, cut] {
        assert_eq!(open(&bytes)?.size(), Size::new(64, 48));
    }
    Ok(())
}

#[test]
fn a_jpeg_may_have_padding_or_a_trailer_but_may_not_be_cut_short() -> Result<()> {
    let mut whole = Vec::new();
    // A thumbnail has its own scan and end.
    encode(JpegEncoder::new(&mut whole), &picture(), b"\xFF\xD8\xFF\xDA\0\x02\xFF\xD9");
    let padded = [&whole[..2], &[0xFF; 3], &whole[2..]].concat();
    for bytes in [&padded, &[&whole[..], b"a video"].concat()] {
        assert_eq!(open(bytes)?, open(&whole)?);
    }
    for bytes in [&whole, &padded] {
        for length in (10..bytes.len() - 8).step_by(7) {
            assert!(open(&bytes[..length]).unwrap_err().to_string().contains("cut short"), "{length}");
        }
    }
    Ok(())
}

#[test]
fn a_lossless_webp_is_exact_whatever_its_metadata_spells() -> Result<()> {
    let level = RgbImage::from_fn(40, 40, |x, y| match (x, y) {
        (20, 20) => image::Rgb([255, 255, 245]),
        (_, 30..) => image::Rgb([0, 0, 0]),
        _ => image::Rgb([255, 255, 255]),
    });
    let [plain, spelling] = [&b"none"[..], b"ALPHA VP8 "].map(|exif| {
        let (sandbox, mut bytes) = (Sandbox::new(), Vec::new());
        encode(WebPEncoder::new_lossless(&mut bytes), &level, exif);
        Scene::open(sandbox.write("level.webp", bytes), &mut Random::new(0)).unwrap().world
    });
    assert_eq!(plain.scenery(), spelling.scenery());
    Ok(())
}
